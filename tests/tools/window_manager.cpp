// The Desktop's parts that need Xlib, whose macros would spoil any file that was built with it.
#include "tests/support/desktop.hpp"

#include <memory>
#include <span>
#include <stdexcept>

#include <X11/Xatom.h>
#include <X11/Xlib.h>

namespace mote::test {
namespace {

auto open_display(const std::string& name) {
  std::unique_ptr<Display, decltype(&XCloseDisplay)> display(XOpenDisplay(name.c_str()),
                                                             XCloseDisplay);
  if (!display) throw std::runtime_error("cannot open the display " + name);
  return display;
}

}  // namespace

void Desktop::set_dpi(int dpi) const {
  const auto display = open_display(name_);
  const std::string resources = "Xft.dpi: " + std::to_string(dpi) + '\n';
  XChangeProperty(display.get(), XDefaultRootWindow(display.get()), XA_RESOURCE_MANAGER, XA_STRING,
                  8, PropModeReplace, reinterpret_cast<const unsigned char*>(resources.data()),
                  static_cast<int>(resources.size()));
}

void Desktop::click_close_boxes() const {
  const auto display = open_display(name_);
  Window ignored = 0;
  Window* windows = nullptr;
  unsigned count = 0;
  XQueryTree(display.get(), XDefaultRootWindow(display.get()), &ignored, &ignored, &windows,
             &count);
  for (const Window window : std::span(windows, count)) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = window,
                                .message_type = XInternAtom(display.get(), "WM_PROTOCOLS", False),
                                .format = 32}};
    event.xclient.data.l[0] =
        static_cast<long>(XInternAtom(display.get(), "WM_DELETE_WINDOW", False));
    XSendEvent(display.get(), window, False, NoEventMask, &event);
  }
  XFree(windows);
}

}  // namespace mote::test
