# Finds Dear ImGui as Debian packages it, already built with its GLFW and OpenGL 3 back ends, and
# makes the target ImGui::ImGui.
find_path(ImGui_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
find_path(ImGui_BACKENDS_DIR imgui_impl_glfw.h HINTS "${ImGui_INCLUDE_DIR}" PATH_SUFFIXES backends)
find_library(ImGui_LIBRARY imgui)
find_package(Stb QUIET)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(ImGui
  REQUIRED_VARS ImGui_LIBRARY ImGui_INCLUDE_DIR ImGui_BACKENDS_DIR Stb_FOUND)

if(ImGui_FOUND AND NOT TARGET ImGui::ImGui)
  add_library(ImGui::ImGui UNKNOWN IMPORTED)
  set_target_properties(ImGui::ImGui PROPERTIES
    IMPORTED_LOCATION "${ImGui_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${ImGui_INCLUDE_DIR};${ImGui_BACKENDS_DIR}"
    INTERFACE_LINK_LIBRARIES "Stb::Stb;glfw;${CMAKE_DL_LIBS}")
endif()
