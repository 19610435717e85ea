add_library(fuzz-targets OBJECT EXCLUDE_FROM_ALL targets.c)
target_link_libraries(fuzz-targets PUBLIC wick)

foreach(name IN ITEMS scene settings frame)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL fuzzer.c)
  target_compile_definitions(fuzz-${name} PRIVATE TARGET=fuzz_${name})
  target_link_libraries(fuzz-${name} PRIVATE fuzz-targets -fsanitize=fuzzer)
endforeach()
