#include "platform/drm/render_nodes.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"

namespace heddle::drm {
namespace {

constexpr int kFirstMinor = 128;
constexpr int kMinors = 64;

class RenderNode final : public I915 {
 public:
  explicit RenderNode(int descriptor) : descriptor_(descriptor) {}
  RenderNode(const RenderNode&) = delete;
  RenderNode& operator=(const RenderNode&) = delete;
  ~RenderNode() override { close(descriptor_); }

  int Ioctl(uint32_t request, void* argument) override {
    while (ioctl(descriptor_, request, argument) != 0) {
      if (errno != EINTR && errno != EAGAIN) return errno;
    }
    return 0;
  }

  int Descriptor() const override { return descriptor_; }

 private:
  const int descriptor_;
};

bool IsI915(I915& node) {
  char name[8] = {};
  drm_version version = {.name_len = sizeof name - 1, .name = name};
  return node.Ioctl(DRM_IOCTL_VERSION, &version) == 0 && std::string_view(name) == "i915";
}

}  // namespace

absl::StatusOr<std::vector<std::unique_ptr<I915>>> OpenRenderNodes() {
  std::vector<std::unique_ptr<I915>> nodes;
  absl::Status trouble;
  for (int minor = kFirstMinor; minor < kFirstMinor + kMinors; ++minor) {
    const std::string path = absl::StrCat("/dev/dri/renderD", minor);
    const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC);
    if (descriptor < 0) {
      if (const int error = errno; error != ENOENT) trouble.Update(absl::ErrnoToStatus(error, path));
      continue;
    }
    auto node = std::make_unique<RenderNode>(descriptor);
    if (IsI915(*node)) nodes.push_back(std::move(node));
  }
  if (nodes.empty() && !trouble.ok()) return trouble;
  return nodes;
}

}  // namespace heddle::drm
