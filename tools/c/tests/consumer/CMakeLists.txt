# A game's own project, built against an installed Enfilade.
cmake_minimum_required(VERSION 3.16)
project(consumer C)
find_package(enfilade 0.1 REQUIRED)

foreach(kind shared static)
  add_executable(${kind} ../../examples/game.c)
  target_link_libraries(${kind} PRIVATE enfilade::${kind})
endforeach()
