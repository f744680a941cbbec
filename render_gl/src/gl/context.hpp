// Which kind of GL context is current, and what it has.
#pragma once

#include <set>
#include <string>

namespace mote::gl {

inline constexpr int kNever = 1000;  // as a version

struct Context {
  int version = 0;  // as 33 for 3.3
  bool es = false;  // WebGL 2 is OpenGL ES 3.0, with more rules
  bool web = false;
  bool compatibility = false;  // it has the state that the core profile dropped
  std::set<std::string, std::less<>> extensions;

  [[nodiscard]] bool since(int desktop_version, int es_version) const {
    return version >= (es ? es_version : desktop_version);
  }
  // By its name with `GL_`. In a browser this also turns it on, which is what lets it be used.
  [[nodiscard]] bool has(const char* extension) const;
};

#ifdef __EMSCRIPTEN__
// An object that a page's script made has no number, so GL would say that none is bound. If `query`
// finds one, this gives it a number, by which it can be bound again. Else it returns 0.
int number_bound_object(unsigned query);
#endif

}  // namespace mote::gl
