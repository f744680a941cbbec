// Texture files that are damaged.

#include "tools/pictures/image.hpp"

#include <stb_image_write.h>

#include "tests/support/program_test.hpp"
#include "tools/common/failure.hpp"

namespace mote::test::image_tests {
namespace {

using namespace std::string_literals;

class TextureFile : public ProgramTest {
 protected:
  // Empty if it is read.
  std::string refusal_of(const std::string& bytes) {
    try {
      tools::TextureReader().read(folder.write("texture", bytes));
      return "";
    } catch (const tools::BadInput& fault) {
      return fault.what();
    }
  }
};

TEST_F(TextureFile, IsReadWholeAndRefusedAtEveryShorterLength) {
  constexpr int kSide = 9;
  const tools::Image image = tools::paint_image(
      kSide, kSide, [](int x, int y) { return tools::Pixel(28 * x, 28 * y, 7, 255); });
  const auto append = [](void* file, void* bytes, int count) {
    static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), count);
  };
  std::array<std::string, 5> files;
  stbi_write_png_to_func(append, &files[0], kSide, kSide, 4, image.pixels.data(), 0);
  stbi_write_jpg_to_func(append, &files[1], kSide, kSide, 4, image.pixels.data(), 90);
  stbi_write_bmp_to_func(append, &files[2], kSide, kSide, 4, image.pixels.data());
  stbi_write_tga_to_func(append, &files[3], kSide, kSide, 4, image.pixels.data());
  // A grey TGA of 20 × 20 that is not packed, which is decoded a row at a time.
  files[4] = "\0\0\3\0\0\0\0\0\0\0\0\0\24\0\24\0\10\0"s + std::string(400, 'a');
  for (const std::string& file : files) {
    EXPECT_EQ(refusal_of(file), "");
    for (std::size_t bytes = 0; bytes < file.size(); ++bytes)
      ASSERT_NE(refusal_of(file.substr(0, bytes)), "") << bytes << " of " << file.size();
  }
  EXPECT_HAS(refusal_of(files[4].substr(0, 417)), "it is cut short");
}

TEST_F(TextureFile, IsNotHandedToADecoderThatHangsOrOverruns) {
  EXPECT_HAS(refusal_of("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8 +X 8\n\2\2\0\10"s),
             "not a PNG");
  EXPECT_HAS(refusal_of("P6\n8 8\n65535\n" + std::string(384, '\xFF')), "not a PNG");
}

}  // namespace
}  // namespace mote::test::image_tests
