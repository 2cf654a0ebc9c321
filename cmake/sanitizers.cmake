# For tools/sanitize.sh and tools/fuzz.sh.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -D_GLIBCXX_ASSERTIONS -fno-omit-frame-pointer -fno-sanitize-recover=all")
string(APPEND CMAKE_CXX_FLAGS " -fsanitize=address,undefined,float-cast-overflow")
add_compile_options($<$<BOOL:${KRIGE_FUZZ}>:-fsanitize=fuzzer-no-link>)

# These checks keep every vector out of the registers. Reads and writes out of bounds are still caught.
set(vector_loop_checks -fno-sanitize-address-use-after-scope -fno-sanitize=null,alignment,pointer-overflow,object-size)

# Python is not built with the sanitizer, which must be loaded first. Nor does Python free all that it holds.
if(KRIGE_SANITIZE)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libasan.so
    OUTPUT_VARIABLE sanitizer_library OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(python_launcher ${CMAKE_COMMAND} -E env LD_PRELOAD=${sanitizer_library}:libstdc++.so.6
    LSAN_OPTIONS=detect_leaks=0)
endif()
