cmake_minimum_required(VERSION 3.21)
project(llvm-consumer C)

find_package(passline 0.1 REQUIRED COMPONENTS llvm)
add_executable(llvm-consumer main.c)
target_link_libraries(llvm-consumer PRIVATE passline::llvm)
