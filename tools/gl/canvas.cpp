#include "tools/gl/canvas.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "tools/common/failure.hpp"

namespace mote::tools {
namespace {

// Each GPU's, then Mesa's.
std::vector<EGLDisplay> displays() {
  std::vector<EGLDisplay> found;
  const auto query =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  if (query != nullptr) query(devices.size(), devices.data(), &count);
  for (EGLint i = 0; i < count; ++i) {
    found.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
  }
  found.push_back(
      eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr));
  return found;
}

void attach_storage(GLenum attachment, GLenum format, int width, int height) {
  GLuint storage = 0;
  MOTE_GL(glGenRenderbuffers)(1, &storage);
  MOTE_GL(glBindRenderbuffer)(GL_RENDERBUFFER, storage);
  MOTE_GL(glRenderbufferStorage)(GL_RENDERBUFFER, format, width, height);
  MOTE_GL(glFramebufferRenderbuffer)(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

}  // namespace

bool Canvas::open(void* display, bool es) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE)
    return false;
  constexpr auto kCore33 = std::to_array<EGLint>(
      {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
       EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE});
  constexpr auto kEs30 = std::to_array<EGLint>({EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
  eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  display_ = display;
  context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                              es ? kEs30.data() : kCore33.data());
  if (context_ != EGL_NO_CONTEXT &&
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE) {
    return true;
  }
  eglTerminate(display);
  return false;
}

Canvas::Canvas(int width, int height, const CanvasOptions& options)
    : width_(width), height_(height) {
  if (std::ranges::none_of(displays(),
                           [&](EGLDisplay display) { return open(display, options.es); })) {
    throw BadInput(
        "EGL offers no OpenGL 3.3 context; with no GPU, install Mesa (libgl1-mesa-dri and "
        "libegl-mesa0)");
  }
  GLuint framebuffer = 0;
  MOTE_GL(glGenFramebuffers)(1, &framebuffer);
  MOTE_GL(glBindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
  constexpr std::array<GLenum, 3> kFormats = {GL_RGBA8, GL_SRGB8_ALPHA8,
                                              GL_RGBA16F};  // by TargetKind
  attach_storage(GL_COLOR_ATTACHMENT0, kFormats[static_cast<std::size_t>(options.target)], width,
                 height);
  attach_storage(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, width, height);
  if (MOTE_GL(glCheckFramebufferStatus)(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    eglTerminate(display_);
    throw BadInput(fmt::format("GL cannot make a picture of {}x{}", width, height));
  }
  MOTE_GL(glViewport)(0, 0, width, height);
}

Canvas::~Canvas() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
  eglTerminate(display_);
}

GlFunction Canvas::get_proc_address(const char* name) { return eglGetProcAddress(name); }

void Canvas::clear(const glm::vec4& color, float depth) {
  MOTE_GL(glClearBufferfv)(GL_COLOR, 0, &color.r);
  MOTE_GL(glClearBufferfv)(GL_DEPTH, 0, &depth);
}

std::uint32_t Canvas::upload(const Image& image) {
  GLuint texture = 0;
  MOTE_GL(glGenTextures)(1, &texture);
  MOTE_GL(glBindTexture)(GL_TEXTURE_2D, texture);
  MOTE_GL(glTexImage2D)
  (GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
   image.pixels.data());
  MOTE_GL(glGenerateMipmap)(GL_TEXTURE_2D);
  MOTE_GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) {
    MOTE_GL(glTexParameteri)(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
  }
  return texture;
}

Image Canvas::read() const {
  const std::ptrdiff_t row_bytes = std::ptrdiff_t{width_} * 4;
  Image image = {width_, height_, std::vector<std::uint8_t>(row_bytes * height_)};
  MOTE_GL(glReadPixels)(0, 0, width_, height_, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
  for (int row = 0; row < height_ / 2; ++row) {
    const auto top = image.pixels.begin() + row * row_bytes;
    std::swap_ranges(top, top + row_bytes, image.pixels.end() - (row + 1) * row_bytes);
  }
  return image;
}

}  // namespace mote::tools
