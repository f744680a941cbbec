#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // The property tests are the same on every run, unless RC_PARAMS is set to explore further.
  setenv("RC_PARAMS", "seed=1983 max_success=250", 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
