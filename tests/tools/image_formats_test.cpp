// What the headers of TGA, JPEG and DDS files say of their pixels.

#include <stb_image_write.h>

#include <bit>
#include <random>

#include "images/decoder.hpp"
#include "tests/support/bytes.hpp"
#include "tests/support/program_test.hpp"
#include "tests/support/studio.hpp"

namespace mote::test::image_formats_tests {
namespace {

using namespace std::string_literals;
using Pixels = std::vector<std::uint8_t>;

Pixels decoded(const std::string& bytes) {
  return images::decode_pixels(bytes, images::declared_size(bytes).value());
}

std::string fault_in(const std::string& bytes) {
  try {
    decoded(bytes);
    return "";
  } catch (const images::ImageError& fault) {
    return fault.what();
  }
}

// Two pixels of 32 bits, in a row.
std::string tga(int descriptor, bool has_runs = false) {
  return "\0\0"s + (has_runs ? '\x0A' : '\2') + std::string(9, '\0') + "\2\0\1\0\x20"s +
         little(descriptor, 1) + (has_runs ? "\1" : "") + "\1\2\3\0\x0A\x14\x1E\x33"s;
}

std::string with_attributes_type(const std::string& file, int type) {
  return file + little(495, 2) + std::string(492, '\0') + little(type, 1) + little(file.size(), 8) +
         "TRUEVISION-XFILE.\0"s;
}

TEST(Tga, HasAlphaOnlyIfItSaysSo) {
  const Pixels opaque = {3, 2, 1, 255, 30, 20, 10, 255};
  const Pixels clear = {3, 2, 1, 0, 30, 20, 10, 51};
  for (const bool has_runs : {false, true}) {
    EXPECT_EQ(decoded(tga(0, has_runs)), opaque);
    EXPECT_EQ(decoded(tga(0x20, has_runs)), opaque);
    EXPECT_EQ(decoded(tga(8, has_runs)), clear);
  }
  EXPECT_EQ(decoded(with_attributes_type(tga(0), 3)), clear);
  EXPECT_EQ(decoded(with_attributes_type(tga(8), 1)), opaque);
  EXPECT_EQ(decoded(with_attributes_type(tga(8), 4)), (Pixels{3, 2, 1, 0, 150, 100, 50, 51}));
  // One pixel, and a palette of one colour with alpha.
  EXPECT_EQ(decoded("\0\1\1\0\0\1\0\x20\0\0\0\0\1\0\1\0\x08\0\1\2\3\4\0"s), (Pixels{3, 2, 1, 4}));
}

TEST(Tga, MayRunFromRightToLeft) {
  EXPECT_EQ(decoded(tga(0x18)), (Pixels{30, 20, 10, 51, 3, 2, 1, 0}));
}

// Grey squares of 8 pixels, with the levels 20 60 100 above 140 180 220.
std::string jpeg(const std::string& segments) {
  Pixels grey;
  for (int i = 0; i < 24 * 16; ++i)
    grey.push_back(static_cast<std::uint8_t>(20 + 40 * (i % 24 / 8 + 3 * (i / 24 / 8))));
  std::string file;
  const auto append = [](void* to, void* bytes, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
  };
  stbi_write_jpg_to_func(append, &file, 24, 16, 1, grey.data(), 100);
  return file.insert(2, segments);
}

std::string exif(int orientation, bool is_big_endian) {
  const std::string value = little(orientation, 1);
  return "\xFF\xE1\0\x22"s + "Exif\0\0"s +
         (is_big_endian ? "MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"s + value
                        : "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + value + '\0') +
         std::string(6, '\0');
}

// The squares as they are shown, by their numbers from 1, with a slash after each row.
std::string squares_of(const std::string& file) {
  const images::ImageSize size = images::declared_size(file).value();
  const Pixels pixels = decoded(file);
  std::string squares;
  for (std::int64_t y = 4; y < size.height; y += 8) {
    for (std::int64_t x = 4; x < size.width; x += 8)
      squares += static_cast<char>('1' + pixels.at(4 * (y * size.width + x)) / 40);
    squares += '/';
  }
  return squares;
}

TEST(Jpeg, IsShownAsItsOrientationSays) {
  // As stored; mirrored; turned half round; upside down; transposed; turned clockwise; transposed
  // the other way; turned anticlockwise.
  const std::array shown = {"123/456/",  "321/654/",  "654/321/",  "456/123/",
                            "14/25/36/", "41/52/63/", "63/52/41/", "36/25/14/"};
  const std::string xmp = "\xFF\xE1\0\x07http:"s;
  for (int orientation = 1; orientation <= 8; ++orientation) {
    EXPECT_EQ(squares_of(jpeg(exif(orientation, true))), shown[orientation - 1]);
    EXPECT_EQ(squares_of(jpeg(xmp + exif(orientation, false))), shown[orientation - 1]);
  }
  for (const std::string& senseless :
       {exif(0, true), exif(9, false), "\xFF\xE1\0\x0A"s + "Exif\0\0MM"s})
    EXPECT_EQ(squares_of(jpeg(senseless)), shown[0]);
}

std::string dds(int width, int height, const std::string& code, const std::string& rest) {
  std::string header =
      "DDS " + little(124, 4) + little(0x1007, 4) + little(height, 4) + little(width, 4);
  header.resize(76);
  header += little(32, 4) + little(4, 4) + code;
  header.resize(128);
  return header + rest;
}

std::string dx10(int format, const std::string& data, int alpha_mode = 0, int width = 1,
                 int height = 1) {
  return dds(width, height, "DX10",
             little(format, 4) + little(3, 4) + little(0, 4) + little(1, 4) +
                 little(alpha_mode, 4) + data);
}

TEST(Dds, HasPlainFormatsBehindADx10Header) {
  EXPECT_EQ(decoded(dx10(28, "\1\2\3\4")), (Pixels{1, 2, 3, 4}));
  EXPECT_EQ(decoded(dx10(91, "\1\2\3\4")), (Pixels{3, 2, 1, 4}));
  EXPECT_EQ(decoded(dx10(88, "\1\2\3\4")), (Pixels{3, 2, 1, 255}));
  EXPECT_EQ(decoded(dx10(61, "\7")), (Pixels{7, 7, 7, 255}));
  EXPECT_EQ(decoded(dx10(65, "\7")), (Pixels{255, 255, 255, 7}));
  EXPECT_EQ(decoded(dx10(49, "\7\6")), (Pixels{7, 6, 0, 255}));
  EXPECT_EQ(decoded(dx10(85, little(0xF81F, 2))), (Pixels{255, 0, 255, 255}));
  EXPECT_EQ(decoded(dx10(115, little(0x1234, 2))), (Pixels{34, 51, 68, 17}));
  EXPECT_EQ(decoded(dx10(24, little(0x400003FF, 4))), (Pixels{255, 0, 0, 85}));
  EXPECT_EQ(decoded(dx10(11, "\1\1\2\2\3\3\4\4")), (Pixels{1, 2, 3, 4}));
  // Halves of 0.25, 2, −1 and 0.75.
  const std::string halves = little(0x3A00'BC00'4000'3400, 8);
  EXPECT_EQ(decoded(dx10(10, halves)), (Pixels{64, 255, 0, 191}));
  EXPECT_EQ(decoded(dds(1, 1, little(113, 4), halves)), (Pixels{64, 255, 0, 191}));
  EXPECT_EQ(decoded(dx10(41, little(std::bit_cast<std::uint32_t>(0.2F), 4))),
            (Pixels{51, 51, 51, 255}));
}

TEST(Dds, ComesOutWithStraightAlpha) {
  EXPECT_EQ(decoded(dx10(28, "\x0A\x14\x1E\x33", 1)), (Pixels{10, 20, 30, 51}));
  EXPECT_EQ(decoded(dx10(28, "\x0A\x14\x1E\x33", 2)), (Pixels{50, 100, 150, 51}));
  EXPECT_EQ(decoded(dx10(28, "\x0A\x14\x1E\x33", 3)), (Pixels{10, 20, 30, 255}));
  EXPECT_EQ(decoded(dx10(28, "\x0A\x14\x1E\x33", 4)), (Pixels{10, 20, 30, 255}));
  // A red of 3 in 31 is widened to 24 in 255.
  EXPECT_EQ(decoded(dds(1, 1, "DXT4", little(51, 8) + little(3 << 11, 8))),
            (Pixels{120, 0, 0, 51}));
}

TEST(Dds, NamesAFormatThatItCannotReadAndIsRefusedIfCutShort) {
  const std::string block(16, '\0');
  EXPECT_HAS(fault_in(dx10(95, block)), "DXGI format 95, BC6H");
  EXPECT_HAS(fault_in(dds(1, 1, "ETC1", block)), "format ETC1");
  EXPECT_EQ(fault_in(dx10(98, block, 0, 5, 4)), "is cut short");
  EXPECT_EQ(fault_in(dx10(98, block, 0, 1 << 24, 1 << 24)), "is cut short");
  const std::string whole = dx10(98, block);
  for (std::size_t size = 128; size < whole.size(); ++size)
    EXPECT_EQ(fault_in(whole.substr(0, size)), "is cut short");
}

// Enough random blocks to have every mode and partition of BC7, in a size that cuts some off.
TEST(Dds, BlocksAreDecodedAsGlDecodesThem) {
  constexpr int kWidth = 510;
  constexpr int kHeight = 253;
  constexpr std::size_t kBlocks = std::size_t{128} * 64;
  struct Format {
    int dxgi;
    GLenum gl;
    std::size_t block_bytes;
  };
  const Canvas canvas(1, 1);
  const std::string renderer = reinterpret_cast<const char*>(MOTE_GL(glGetString)(GL_RENDERER));
  if (renderer != "softpipe")
    GTEST_SKIP() << "other drivers may approximate; ExactBlocks runs this";
  std::mt19937 random(4);
  for (const Format& format : {Format{71, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 8},
                               {74, GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, 16},
                               {78, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 16},
                               {80, GL_COMPRESSED_RED_RGTC1, 8},
                               {83, GL_COMPRESSED_RG_RGTC2, 16},
                               {98, GL_COMPRESSED_RGBA_BPTC_UNORM, 16}}) {
    std::string data(kBlocks * format.block_bytes, '\0');
    for (char& byte : data) byte = static_cast<char>(random());
    for (std::size_t block = 0; format.dxgi == 98 && block < kBlocks; ++block)
      data[16 * block] = static_cast<char>((data[16 * block] | 1) << (block % 8));
    const auto upload = MOTE_GL(glCompressedTexImage2D);
    upload(GL_TEXTURE_2D, 0, format.gl, kWidth, kHeight, 0, static_cast<GLsizei>(data.size()),
           data.data());
    Pixels expected(std::size_t{4} * kWidth * kHeight);
    MOTE_GL(glGetTexImage)(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, expected.data());
    ASSERT_EQ(MOTE_GL(glGetError)(), GL_NO_ERROR);
    const Pixels actual = decoded(dx10(format.dxgi, data, 0, kWidth, kHeight));
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const bool is_grey = format.dxgi == 80 && i % 4 != 3;
      ASSERT_EQ(actual[i], expected[is_grey ? i / 4 * 4 : i]) << format.dxgi << " at " << i;
    }
  }
}

using DdsTexture = ProgramTest;

TEST_F(DdsTexture, IsDrawnAsThePngOfItsPixelsIs) {
  const Pixels pixels = {255, 0, 0, 255, 0, 255, 0, 128, 0, 0, 255, 255, 9, 9, 9, 0};
  folder.write("a.dds", dx10(28, {pixels.begin(), pixels.end()}, 0, 2, 2));
  stbi_write_png((folder.path / "a.png").c_str(), 2, 2, 4, pixels.data(), 0);
  for (const std::string kind : {"dds", "png"}) {
    folder.write("a.xml", burst(1, "<Billboard texture='a." + kind + "'/>"));
    ASSERT_EQ(mote("render a.xml --size 32x32 -o from_" + kind + ".png"), 0);
    EXPECT_EQ(err, "");
  }
  EXPECT_EQ(file("from_dds.png"), file("from_png.png"));
}

}  // namespace
}  // namespace mote::test::image_formats_tests
