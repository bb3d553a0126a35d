passline_library(codegen codegen)
target_link_libraries(passline-codegen PUBLIC passline::passline)
