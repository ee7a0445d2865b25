# A Homebrew formula for the command line. It has never been run; docs/platforms.md says how to try it.
class Unbraid < Formula
  desc "Splits a song into stems"
  license "GPL-3.0-or-later"
  # Homebrew passes on only the variables whose names begin like this.
  head "file://#{ENV.fetch("HOMEBREW_UNBRAID_CHECKOUT", nil)}", using: :git, branch: "main"

  depends_on "cli11" => :build
  depends_on "cmake" => :build
  depends_on "eigen" => :build
  depends_on "glslang" => :build
  depends_on "nlohmann-json" => :build
  depends_on "pkgconf" => :build
  depends_on "vulkan-headers" => :build
  depends_on "vulkan-volk" => :build
  depends_on xcode: ["26.0", :build] # for libc++'s std::jthread, and std::from_chars on floats
  depends_on "xxhash" => :build
  depends_on "ffmpeg"
  depends_on "fftw"
  depends_on "highway"
  depends_on "libebur128"
  depends_on "libsndfile"
  depends_on "libsoxr"
  depends_on "libzip"
  depends_on macos: :tahoe
  depends_on "openssl@3"
  depends_on "rubberband"
  depends_on "taglib"
  depends_on "utf8proc"
  depends_on "yaml-cpp"
  uses_from_macos "curl"

  def install
    system "cmake", "--preset", "macos", *std_cmake_args
    system "cmake", "--build", "--preset", "macos"
    system "cmake", "--install", "build-macos"
  end

  test do
    system bin/"unbraid", "--offline", "-n", "builtin", "-o", testpath, test_fixtures("test.wav")
    assert_path_exists testpath/"builtin/test/vocals.wav"
  end
end
