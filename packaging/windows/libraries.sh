#!/usr/bin/env bash
# libraries.sh SOURCES PREFIX: builds what the command needs and Debian lacks for MinGW, as static libraries, with
# their notices in PREFIX/licenses. Each is built once.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
sources=$1 prefix=$2
packages=(libyaml zlib libpng1.6 imath openexr onetbb lz4 c-blosc openvdb draco assimp cjson xxhash nlopt popt libsdl2 imgui libstb)
"$here/../fetch_sources.sh" "$sources" "${packages[@]}"

# build NAME SOURCE_FOLDER [CMAKE OPTION...]
build() {
  local folder=$prefix/build/$1
  [ -e "$folder/done" ] && return
  echo "building $1 for Windows" >&2
  PKG_CONFIG_LIBDIR=$prefix/none cmake -S "$2" -B "$folder" -G Ninja --toolchain "$here/../../cmake/windows.cmake" -Wno-dev \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG -w" -DCMAKE_{INSTALL_PREFIX,FIND_ROOT_PATH,PREFIX_PATH}="$prefix" \
    -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF --no-warn-unused-cli "${@:3}" >/dev/null
  cmake --build "$folder" --target install >"$folder/log" || { tail -40 "$folder/log" >&2; exit 1; }
  touch "$folder/done"
}

mkdir -p "$prefix"/{include,licenses,pkgconfig}
for headers in CL boost nanovdb utf8cpp/utf8.h utf8cpp/utf8; do
  ln -sfn "/usr/include/$headers" "$prefix/include/${headers#*/}"
done

build yaml "$sources/libyaml"
build sdl "$sources/libsdl2" -DSDL_SHARED=OFF -DSDL_{TEST,AUDIO,JOYSTICK,HAPTIC,HIDAPI,SENSOR,POWER,VULKAN,OPENGLES}=OFF
build small "$here" -DSOURCES="$sources"
build png "$sources/libpng1.6" -DPNG_{SHARED,TESTS,EXECUTABLES}=OFF
build imath "$sources/imath"
build openexr "$sources/openexr" -DOPENEXR_{BUILD_TOOLS,INSTALL_TOOLS,INSTALL_EXAMPLES}=OFF
build tbb "$sources/onetbb" -DTBB_{TEST,STRICT}=OFF -DTBBMALLOC_BUILD=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
build openvdb "$sources/openvdb" -DOPENVDB_{CORE_SHARED,DISABLE_BOOST_IMPLICIT_LINKING,BUILD_BINARIES,USE_DELAYED_LOADING}=OFF -DUSE_{EXPLICIT_INSTANTIATION,PKGCONFIG,CCACHE}=OFF \
  -DCONCURRENT_MALLOC=None -DTbb_{tbb_LIBRARY,tbb_LIBRARY_RELEASE}="$prefix/lib/libtbb12.a" \
  -DBlosc_LIBRARY_RELEASE="$prefix/lib/libblosc.a" -DBLOSC_USE_STATIC_LIBS=ON -DCMAKE_CXX_FLAGS="-isystem $prefix/include -Wa,-mbig-obj"
build nlopt "$sources/nlopt" -DNLOPT_{CXX,PYTHON,OCTAVE,MATLAB,GUILE,SWIG}=OFF
build draco "$sources/draco"
build assimp "$sources/assimp" -DASSIMP_{BUILD_TESTS,BUILD_ALL_IMPORTERS_BY_DEFAULT,WARNINGS_AS_ERRORS,BUILD_ZLIB}=OFF \
  -DASSIMP_{NO_EXPORT,BUILD_{FBX,COLLADA,OBJ,PLY,STL}_IMPORTER}=ON -DUNZIP_{FOUND=1,INCLUDE_DIRS="$prefix/include"} \
  -DCMAKE_CXX_FLAGS="-isystem $prefix/include"

for package in "${packages[@]}"; do
  cp "$(ls "$sources/$package"/{debian/copyright,LICENSE} 2>/dev/null | head -1)" "$prefix/licenses/$package.txt"
done
for package in libboost-dev libutfcpp-dev fonts-dejavu-core mingw-w64-common gcc-mingw-w64-base; do
  cp "/usr/share/doc/$package/copyright" "$prefix/licenses/$package.txt"
done

# Static libraries need one another in no simple order, so every package names them all, through a linker script.
group=$(find "$prefix/lib" -maxdepth 1 -type f -name 'lib*.a' ! -name libSDL2main.a ! -name libpng.a -printf '"%p" ')
echo "GROUP($group)" >"$prefix/pkgconfig/libeverything.a"
for name in yaml-0.1 libpng OpenEXR tbb assimp libcjson draco libxxhash nlopt zlib popt sdl2 imgui stb; do
  cat >"$prefix/pkgconfig/$name.pc" <<END
Name: $name
Description:
Version: 0
Cflags: $(printf -- "-I$prefix/include%s " "" /{OpenEXR,Imath,SDL2,cjson,imgui,stb}) -DYAML_DECLARE_STATIC -DOPENVDB_STATICLIB -DCJSON_HIDE_SYMBOLS -DSDL_MAIN_HANDLED
Libs: -L$prefix/pkgconfig -leverything -limm32 -lole32 -loleaut32 -lsetupapi -lversion -lwinmm -lgdi32 -luuid
END
done
