cmake_minimum_required(VERSION 3.16)
project(lowering CXX)

set(CMAKE_CXX_STANDARD 17)
add_library(lowering src/lower.cpp src/doubtful.cpp)
target_include_directories(lowering PRIVATE include)
target_compile_options(lowering PRIVATE -Wall -Wextra)
