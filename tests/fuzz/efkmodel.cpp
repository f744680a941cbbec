// Fuzzes the reader of Effekseer's models, and the OBJ text that they become.
#include "importers/effekseer/appearance/model.hpp"
#include "importers/effekseer/file/byte_reader.hpp"
#include "tests/fuzz/exercise.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using mote::test::require;
  namespace effekseer = mote::importer::effekseer;
  try {
    for (const effekseer::Model& frame :
         effekseer::read_model({reinterpret_cast<const char*>(data), size})) {
      const std::string text = effekseer::obj_text(frame, frame.triangles);
      require(text.find("nan") == std::string::npos && text.find("inf") == std::string::npos,
              "a vertex is finite");
    }
  } catch (const effekseer::DamagedFile& fault) {
    require(*fault.what() != 0, "a refusal has a cause");
  }
  return 0;
}
