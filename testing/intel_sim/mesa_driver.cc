#include "testing/intel_sim/mesa_driver.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <utility>

#include "gmock/gmock.h"

namespace heddle {
namespace {

constexpr char kPrologue[] = R"(#version 420
#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(std430, binding = 0) buffer Data { uint data[]; };
)";

// How the host describes texels of this format.
std::pair<GLenum, GLenum> TransferOf(GLenum format) {
  return format == GL_RGBA8 ? std::pair(GL_RGBA, GL_UNSIGNED_BYTE) : std::pair(GL_RED_INTEGER, GL_UNSIGNED_INT);
}

}  // namespace

void MesaDriver::SetUpTestSuite() {
  const EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                 eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version));
}

// Mesa falls back to rendering in software, which would pass every test.
void MesaDriver::SetUp() {
  ASSERT_THAT(reinterpret_cast<const char*>(glGetString(GL_RENDERER)), testing::HasSubstr("Mesa Intel"));
}

std::vector<uint32_t> MesaDriver::Run(const std::string& shader, std::vector<uint32_t> data, uint32_t groups_x,
                                      uint32_t groups_y) {
  const char* sources[] = {kPrologue, shader.c_str()};
  const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 2, sources);
  char log[1000] = {};
  glGetProgramInfoLog(program, sizeof log, nullptr, log);
  EXPECT_STREQ(log, "");
  glUseProgram(program);

  GLuint buffer = 0;
  const size_t bytes = data.size() * sizeof(uint32_t);
  glGenBuffers(1, &buffer);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  glBufferData(GL_SHADER_STORAGE_BUFFER, bytes, data.data(), GL_DYNAMIC_READ);
  glDispatchCompute(groups_x, groups_y, 1);
  glFinish();
  glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, bytes, data.data());
  return data;
}

void MesaDriver::CreateTexture(GLuint unit, const Shape& shape, GLenum format, const std::vector<uint32_t>& texels) {
  const auto [channels, type] = TransferOf(format);
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(shape.target, texture);
  if (shape.target == GL_TEXTURE_2D) {
    glTexStorage2D(shape.target, 1, format, shape.width, shape.height);
    glTexSubImage2D(shape.target, 0, 0, 0, shape.width, shape.height, channels, type, texels.data());
  } else {
    glTexStorage3D(shape.target, 1, format, shape.width, shape.height, shape.depth);
    glTexSubImage3D(shape.target, 0, 0, 0, 0, shape.width, shape.height, shape.depth, channels, type, texels.data());
  }
  glTexParameteri(shape.target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(shape.target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glBindImageTexture(unit, texture, 0, GL_TRUE, 0, GL_READ_WRITE, format);
}

std::vector<uint32_t> MesaDriver::Texels(GLuint unit, const Shape& shape, GLenum format) {
  const auto [channels, type] = TransferOf(format);
  std::vector<uint32_t> texels(shape.width * shape.height * shape.depth);
  glActiveTexture(GL_TEXTURE0 + unit);
  glGetTexImage(shape.target, 0, channels, type, texels.data());
  return texels;
}

}  // namespace heddle
