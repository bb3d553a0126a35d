passline_library(targets targets)
target_link_libraries(passline-targets PUBLIC passline::codegen)
