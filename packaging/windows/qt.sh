# Qt for the editor on Windows: static, and only Core, Gui, Widgets and Svg.

qt_host=$dev_cache/windows/qt_host
qt_project=$PWD/packaging/windows/qt_project.cmake

# Options that both builds share. Compiling files together makes the build about three times quicker.
qt_options=(-DQT_UNITY_BUILD=ON -DQT_BUILD_{EXAMPLES,TESTS}=OFF -DBUILD_WITH_PCH=OFF -DINPUT_opengl=no
  -DQT_GENERATE_SBOM=OFF
  -DFEATURE_{concurrent,dbus,network,printsupport,sql,testlib,xml,androiddeployqt,windeployqt,qmake}=OFF
  -DFEATURE_{glib,icu,zstd,vulkan,freetype,gif,ico,openssl,pkg_config}=OFF)

# The code generators, which must run on this system. They are used where they are built.
build_qt_host() {
  configure_once cmake -S "$src" -B . -G Ninja -DCMAKE_INSTALL_PREFIX="$PWD" -DBUILD_SHARED_LIBS=OFF \
    -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=None "${qt_options[@]}" \
    -DFEATURE_{xcb,xlib,linuxfb,evdev,harfbuzz,jpeg,png}=OFF
  cmake --build . --parallel "$jobs" --target moc cmake_automoc_parser
  # These two would need all of Qt Core, and Debian's older ones write code that serves.
  ln -sf /usr/lib/qt6/libexec/{rcc,uic} libexec/
}

# Qt speaks to screen readers through UI Automation, of which Debian 12's MinGW declares only a part.
build_ui_automation() {
  cp "$src"/mingw-w64-headers/include/uiautomation*.h "$prefix/mended/"
  llvm-dlltool-19 -m i386:x86-64 -d "$src/mingw-w64-crt/lib-common/uiautomationcore.def" -l "$prefix/lib/libuiautomationcore.a"
}

qt_module() {
  optimise=-O1 cmake_library -DQT_HOST_PATH="$qt_host" -DQT_USE_DEFAULT_CMAKE_OPTIMIZATION_FLAGS=ON "$@"
}

# Debian's source lacks the tablet library, whose licence forbids changes. Gui's files cannot be compiled together,
# so its headers are precompiled.
build_qt6_base() {
  qt_module "${qt_options[@]}" -DBUILD_WITH_PCH=ON -DCMAKE_PROJECT_QtBase_INCLUDE="$qt_project" \
    -DFEATURE_{stack_protector,trivial_auto_var_init_pattern}=OFF -DFEATURE_system_zlib=ON -DFEATURE_system_{jpeg,png}=OFF \
    -DFEATURE_{tabletevent,direct2d1_1,cpp_winrt}=OFF \
    -DFEATURE_{calendarwidget,colordialog,columnview,commandlinkbutton,datawidgetmapper,datetimeedit,dial}=OFF \
    -DFEATURE_{dockwidget,fontcombobox,fontdialog,graphicsview,lcdnumber,mdiarea,splashscreen,toolbox,wizard}=OFF \
    -DFEATURE_{style_windowsvista,style_windows11,systemtrayicon,undocommand,movie,pdf,mimetype_database}=OFF \
    -DFEATURE_{textmarkdownreader,textmarkdownwriter,textodfwriter,raster_fp}=OFF \
    -DFEATURE_{hijricalendar,islamiccivilcalendar,jalalicalendar}=OFF
}

build_qt6_svg() { qt_module -DQT_UNITY_BUILD=ON -DQT_GENERATE_SBOM=OFF; }

# Debian's JUCE has no copies of its own of these libraries, so the plugin uses Qt's.
share_picture_libraries() {
  local src=$sources/qt6-base
  cp -u "$src/src/3rdparty/libjpeg/src/jpegint.h" "$prefix/include/QtJpeg/"
  write_pkgconfig libjpeg -lQt6BundledLibjpeg '-I${prefix}/include/QtJpeg'
  write_pkgconfig libpng '-lQt6BundledLibpng -lz' '-I${prefix}/include/QtPng'
}
