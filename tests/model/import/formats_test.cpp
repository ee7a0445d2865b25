#include <gtest/gtest.h>

#include "dsp/base/text.h"
#include "dsp/os/atomic_file.h"
#include "model/import/checkpoint.h"
#include "model/import/import_model.h"
#include "model/import/mil.h"
#include "model/import/scnet_yaml.h"
#include "model/scnet/config.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace unbraid {
namespace {

using namespace std::string_literals;

std::string safetensors_with(const std::string& header, std::size_t body_bytes = 0) {
  const std::uint64_t length = header.size();
  return std::string(reinterpret_cast<const char*>(&length), 8) + header + std::string(body_bytes, '\0');
}

std::string repeated(const std::string& text, int count) {
  return join(std::vector(count, text), "");
}

scnet::Config config_of(const std::string& yaml) {
  const test::TemporaryFolder folder;
  write_file_atomically(folder / "config.yaml", yaml);
  return scnet::Config::from_json(read_scnet_yaml(folder / "config.yaml"));
}

}  // namespace

TEST(Import, AFileCutOffAnywhereIsRefusedByName) {
  const test::TemporaryFolder folder;
  const auto plain = test::fixture("networks/plain");
  for (const char* name :
       {"model.ckpt", "model.safetensors", "model.mlmodelc/model.mil", "model.mlmodelc/weights/weight.bin"}) {
    const std::string whole = test::contents_of(plain / name);
    const std::filesystem::path model = *std::filesystem::path(name).begin();
    for (const std::size_t size :
         {std::size_t{0}, std::size_t{5}, std::size_t{100}, whole.size() / 2, whole.size() - 70}) {
      std::filesystem::copy(
          plain, folder.path(),
          std::filesystem::copy_options::recursive | std::filesystem::copy_options::overwrite_existing);
      write_file_atomically(folder / name, whole.substr(0, size));
      EXPECT_THAT([&] { import_model(folder / model, plain / "config.yaml", {}); },
                  test::fails_with(model.string()))
          << name << " of " << size;
    }
  }
}

TEST(Import, AFlippedByteInACheckpointIsCaught) {
  const test::TemporaryFolder folder;
  std::string bytes = test::contents_of(test::fixture("networks/plain/model.ckpt"));
  bytes[bytes.size() / 2] ^= 1;
  write_file_atomically(folder / "a.ckpt", bytes);
  EXPECT_THAT([&] { import_model(folder / "a.ckpt", {}, {}); }, test::fails_with("a.ckpt", "CRC"));
}

TEST(Import, AnotherShapeThanSmallNeedsItsConfig) {
  EXPECT_THAT([] { import_model(test::fixture("networks/plain/model.ckpt"), {}, {}); },
              test::fails_with("model.ckpt", "not SCNet small", "--config"));
}

TEST(Pickle, ACallIsInertData) {
  const test::TemporaryFolder folder;
  const std::string command = "touch " + (folder / "ran").string();
  EXPECT_THAT(list_tensors(
                  concat("\x80\x02", "cos\nsystem\nU", static_cast<char>(command.size()), command, "\x85R.")),
              testing::IsEmpty());
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Pickle, RefusesCyclesFloodsAndDamage) {
  EXPECT_THAT([] { list_tensors("}q\1U\1kh\1s."); }, test::fails_with("nested past the limit"));
  EXPECT_THAT([] { list_tensors(std::string(3'000'000, 'N')); },
              test::fails_with("limit of 2000000 instructions"));
  EXPECT_THAT([] { list_tensors("X\xff\xff\xff\xff."); }, test::fails_with("cut off"));
  EXPECT_THAT([] { list_tensors("N(0t."); }, test::fails_with("damaged"));
}

TEST(Checkpoint, ATensorCannotReachOutsideItsStorage) {
  const std::string storage(24, '\0');
  EXPECT_EQ(gather_tensor({"", FloatType::float32, 0, {2, 3}, {1, 2}}, storage).values.size(), 6);
  for (const TensorRecord& record : {TensorRecord{"", FloatType::float32, 1, {2, 3}, {3, 1}},
                                     {"", FloatType::float32, 5, {2}, {-1}},
                                     {"", FloatType::float32, 0, {99}, {0}}}) {
    EXPECT_THAT([&] { gather_tensor(record, storage); }, test::fails_with("outside its storage"));
  }
}

TEST(Safetensors, RefusesWhatIsPastItsLimits) {
  const auto reading = [](const std::string& bytes) { return [bytes] { read_safetensors(bytes); }; };
  const auto tensor = [](const char* shape, const char* range) {
    return safetensors_with(
        concat(R"({"t": {"dtype": "F32", "shape": )", shape, R"(, "data_offsets": )", range, "}}"), 8);
  };
  EXPECT_EQ(read_safetensors(tensor("[2]", "[0, 8]")).tensors.at("t").shape, Shape{2});
  EXPECT_THAT(reading(tensor("[3]", "[0, 8]")), test::fails_with("do not match"));
  EXPECT_THAT(reading(tensor("[2]", "[4, 12]")), test::fails_with("cut off"));
  EXPECT_THAT(reading(tensor("[4294967296, 4294967296]", "[0, 0]")), test::fails_with("limit of 268435456"));
  EXPECT_THAT(reading(safetensors_with("{\"a\":" + repeated("[", 9999))), test::fails_with("nested"));
  EXPECT_THAT(reading("\xff\xff\xff\xff\0\0\0\0{}"s), test::fails_with("limit of 8 MB"));
}

TEST(Mil, ReadsConstantsAndNamesABadLine) {
  const MilProgram program =
      parse_mil("fp16 a = const()[name = string(\"a\"), val = fp16(-0x1.8p+1)];\r\n} -> (a);");
  EXPECT_EQ(program.constants.at("a").values, std::vector{-3.0F});
  EXPECT_THAT([] { parse_mil("\ntensor<fp32, [2]> a = const()[val = tensor<fp32, [2]>([0x1p+0])];"); },
              test::fails_with("line 2", "does not match"));
}

TEST(Yaml, FollowsThePublishersRules) {
  const scnet::Config config = config_of(
      "\xef\xbb\xbf"
      "audio:\r\n  chunk_size: 485100\r\nmodel:\r\n  sources: [a, b]\r\n  normalized: True\r\n"
      "training:\r\n  instruments: [voice, band]\r\ninference:\r\n  chunk_size: 88200\r\n");
  EXPECT_EQ(config.chunk_frames, 88200);
  EXPECT_EQ(config.stems, (std::vector<std::string>{"voice", "band"}));
  EXPECT_TRUE(config.stft_normalised);
  EXPECT_FALSE(config.track_normalised);
}

TEST(Yaml, ErrorsNameTheFileAndTheSetting) {
  const auto reading = [](const std::string& yaml) { return [yaml] { config_of(yaml); }; };
  EXPECT_THAT(reading(""), test::fails_with("config.yaml", "no `model` section"));
  EXPECT_THAT(reading("model:\n  dims: wide"), test::fails_with("config.yaml", "line 2", "model.dims"));
  EXPECT_THAT(reading("model: {sources: [a, ../b]}"), test::fails_with("../b", "name of a file"));
  EXPECT_THAT(reading("model: {band_SR: [0.6, 0.6, 0.1]}"), test::fails_with("no rows"));
  EXPECT_THAT(reading("model: {num_dplayer: 1000000}"), test::fails_with("from 0 to 32"));
  EXPECT_THAT(reading("model: " + repeated("[", 9999)), test::fails_with("nested too deeply"));
  EXPECT_THAT(reading(repeated("# a comment\n", 9999)), test::fails_with("the limit is 65536"));
}

}  // namespace unbraid
