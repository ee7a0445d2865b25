#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <utility>

#include "model/vulkan/api.h"

namespace unbraid::test {

/// Runs on a software driver under the Khronos validation layer, with its checks of synchronisation, and
/// fails if that has anything to say. It is skipped if either is not installed.
class OnDevice : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// What the layer has reported since this was last called.
  static std::string take_reports();

  /// The layers of Debian 12 and 13 report no hazard between two shaders.
  static bool sees_what_shaders_write();

  vulkan::DeviceInfo device;
};

/// While it lives, the product's calls of one Vulkan function go to `body`, which is also given the real one.
/// A function can have only one at a time.
template <auto* kSlot, class Function = std::remove_pointer_t<decltype(kSlot)>>
class Intercept;

template <auto* kSlot, class Result, class... Arguments>
class Intercept<kSlot, Result (*)(Arguments...)> {
 public:
  using Real = Result (*)(Arguments...);

  explicit Intercept(std::function<Result(Real, Arguments...)> body) : body_(std::move(body)), real_(*kSlot) {
    active = this;
    *kSlot = [](Arguments... arguments) { return active->body_(active->real_, arguments...); };
  }
  ~Intercept() { *kSlot = real_; }
  Intercept(const Intercept&) = delete;
  Intercept& operator=(const Intercept&) = delete;

 private:
  static inline Intercept* active = nullptr;
  std::function<Result(Real, Arguments...)> body_;
  Real real_;
};

/// Makes call number `failing` of a function fail, counting from 0.
template <auto* kSlot>
class FailingCall {
 public:
  FailingCall(int failing, VkResult result)
      : intercept_([this, failing, result](auto real, auto... arguments) {
          return calls_++ == failing ? result : real(arguments...);
        }) {}

  int calls() const { return calls_; }

 private:
  int calls_ = 0;
  Intercept<kSlot> intercept_;
};

/// Makes the device pass for another, in what it lists and in what is opened from now on.
class Disguise {
 public:
  explicit Disguise(const std::function<void(VkPhysicalDeviceProperties&)>& change);

 private:
  Intercept<&vkGetPhysicalDeviceProperties> listed_;
  Intercept<&vkGetPhysicalDeviceProperties2> opened_;
};

/// Counts the bytes that are allocated through Vulkan, on the device and for transfers.
class MemoryMeter {
 public:
  MemoryMeter();

  Index bytes() const { return bytes_; }
  Index peak() const { return peak_; }

 private:
  std::map<VkDeviceMemory, Index> sizes_;
  Index bytes_ = 0;
  Index peak_ = 0;
  Intercept<&vkAllocateMemory> allocate_;
  Intercept<&vkFreeMemory> free_;
};

}  // namespace unbraid::test
