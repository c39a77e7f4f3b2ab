// Runs GLSL compute shaders on Mesa's driver for whatever render node there is.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <cstdint>
#include <string>
#include <vector>

#include "gtest/gtest.h"

namespace heddle {

class MesaDriver : public testing::Test {
 protected:
  static void SetUpTestSuite();
  void SetUp() override;
  void TearDown() override { EXPECT_EQ(glGetError(), GL_NO_ERROR); }

  // The shader sees `data` as `uint data[]`. Returns what it leaves there.
  static std::vector<uint32_t> Run(const std::string& shader, std::vector<uint32_t> data, uint32_t groups_x,
                                   uint32_t groups_y = 1);

  // Bound to both the texture unit and the image unit `unit`. The texels are four bytes each.
  struct Shape {
    GLenum target;
    int width;
    int height;
    int depth = 1;
  };
  static void CreateTexture(GLuint unit, const Shape& shape, GLenum format, const std::vector<uint32_t>& texels);
  static std::vector<uint32_t> Texels(GLuint unit, const Shape& shape, GLenum format);
};

}  // namespace heddle
