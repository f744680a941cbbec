// The image formats that become PNG files.

#include "compiler/src/import/image.hpp"
#include "tests/import/importing.hpp"

namespace mote::test::images_tests {
namespace {

using namespace std::string_literals;
using Pixels = std::vector<std::uint8_t>;

std::string little(std::uint64_t number, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(number >> (8 * i));
  return bytes;
}

// One pixel wide. `code` is empty for 32 plain bits in the order blue, green, red, alpha.
std::string dds(std::uint32_t height, const std::string& code, const std::string& data) {
  std::string header = "DDS " + little(124, 4) + little(0, 4) + little(height, 4) + little(1, 4);
  header.resize(80);
  header += code.empty() ? little(0x41, 8) + little(32, 4) : little(4, 4) + code + little(0, 4);
  header += little(0xFF0000, 4) + little(0xFF00, 4) + little(0xFF, 4) + little(0xFF000000, 4);
  header.resize(128);
  return header + data;
}

TEST(ImportedImages, Dds) {
  EXPECT_EQ(importer::decode_image(dds(1, "", "\1\2\3\4")).pixels, (Pixels{3, 2, 1, 4}));
  // From red to blue; the rows have codes 0, 1, 2 and 3.
  const std::string red_first = little(0xF800, 2) + little(0x001F, 2) + "\0\1\2\3"s;
  EXPECT_EQ(importer::decode_image(dds(4, "DXT1", red_first)).pixels,
            (Pixels{255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255}));
  const std::string blue_first = little(0x001F, 2) + little(0xF800, 2) + "\2\3\0\0"s;
  EXPECT_EQ(importer::decode_image(dds(2, "DXT1", blue_first)).pixels,
            (Pixels{127, 0, 127, 255, 0, 0, 0, 0}));
  EXPECT_EQ(importer::decode_image(dds(1, "DXT3", little(3, 8) + red_first)).pixels,
            (Pixels{255, 0, 0, 51}));
  EXPECT_EQ(importer::decode_image(dds(1, "DXT5", little(0x02'00'46, 8) + red_first)).pixels,
            (Pixels{255, 0, 0, 60}));
  for (const std::string& bad :
       {dds(5, "DXT1", red_first), dds(1, "DX10", red_first), dds(1U << 30, "", ""), "DDS "s})
    EXPECT_THROW(importer::decode_image(bad), importer::ImageError);
}

#if MOTE_WITH_TIFF
// One RGBA pixel. `alpha_kind` is 1 if it is premultiplied, and 2 if it is straight.
std::string tiff(std::uint32_t width, int alpha_kind) {
  std::string bytes = "II*\0"s + little(12, 4) + "\x64\x32\x14\x33" + little(8, 2);
  for (const auto& [tag, value] : {std::pair<int, std::uint32_t>(256, width),
                                   {257, 1},
                                   {258, 8},
                                   {262, 2},
                                   {273, 8},
                                   {277, 4},
                                   {279, 4},
                                   {338, alpha_kind}}) {
    bytes += little(tag, 2) + little(4, 2) + little(1, 4) + little(value, 4);
  }
  return bytes + little(0, 4);
}

TEST(ImportedImages, TiffComesOutWithStraightAlpha) {
  EXPECT_EQ(importer::decode_image(tiff(1, 2)).pixels, (Pixels{100, 50, 20, 51}));
  EXPECT_EQ(importer::decode_image(tiff(1, 1)).pixels, (Pixels{255, 250, 100, 51}));
  EXPECT_THROW(importer::decode_image(tiff(100'000, 2)), importer::ImageError);
  EXPECT_THROW(importer::decode_image(tiff(1, 2).substr(0, 30)), importer::ImageError);
}
#endif

TEST(ImportedImages, ThePictureLimitHoldsFromBothSides) {
  EXPECT_EQ(importer::decode_image(dds(4096, "", std::string(4 * 4096, 'x'))).height, 4096);
  EXPECT_THROW(importer::decode_image(dds(4097, "", std::string(4 * 4097, 'x'))),
               importer::ImageError);
}

}  // namespace
}  // namespace mote::test::images_tests
