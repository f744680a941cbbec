// Draws with desktop GL what the page draws, and writes its RGBA rows from the top to standard
// output.
//
//     mote_web_reference WIDTH HEIGHT YAW PITCH [FILE.mote STEPS DAYLIGHT]...
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

#include "stage.hpp"
#include "tools/gl/canvas.hpp"

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 4 || words.size() % 3 != 1) return 2;
  gallery::View view = {{std::stoi(words[0]), std::stoi(words[1])},
                        {std::stof(words[2]), std::stof(words[3])}};
  const mote::tools::Canvas canvas(view.size.x, view.size.y);
  GLint framebuffer = 0;
  glGetIntegerv(GL_FRAMEBUFFER_BINDING, &framebuffer);
  gallery::Stage stage(mote::tools::Canvas::get_proc_address);
  gallery::Show show;
  for (std::size_t at = 4; at < words.size(); at += 3) {
    std::ifstream file(words[at], std::ios::binary);
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    mote::Status status =
        stage.status() ? show.open(std::as_bytes(std::span(bytes))) : stage.status();
    for (int step = std::stoi(words[at + 1]); status && step > 0; --step) show.update(1.0 / 60);
    view.day = std::stof(words[at + 2]);
    if (status) status = stage.draw(show, view, static_cast<GLuint>(framebuffer));
    if (!status || glGetError() != GL_NO_ERROR) {
      std::cerr << words[at] << ": " << (status ? "GL has an error" : status.error().message)
                << '\n';
      return 1;
    }
    const mote::tools::Image image = canvas.read();
    std::cout.write(reinterpret_cast<const char*>(image.pixels.data()), std::ssize(image.pixels));
  }
}
