#include <array>
#include <filesystem>
#include <string>

#include "io/arrays/npy.h"
#include "io/arrays/safetensors.h"
#include "io/file.h"
#include "io/json.h"
#include "tools/testing/testing.h"

namespace condop::io {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::ScratchPath;

TEST_CASE("An unfinished write leaves the old file, and nothing else") {
  const fs::path folder = ScratchPath("atomic");
  fs::create_directory(folder);
  WriteFile(folder / "a", "old");
  AtomicFile(folder / "a").Write("new");
  CHECK(ReadFile(folder / "a") == "old");
  CHECK(std::distance(fs::directory_iterator(folder), {}) == 1);
}

TEST_CASE("Rewriting keeps a file's permissions and the links to it") {
  WriteFile(ScratchPath("private"), "old");
  fs::permissions(ScratchPath("private"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(ScratchPath("private"), ScratchPath("link"));
  WriteFile(ScratchPath("link"), "new");
  CHECK(ReadFile(ScratchPath("private")) == "new");
  CHECK(fs::status(ScratchPath("private")).permissions() ==
        (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE("File errors name the file") {
  CHECK_REFUSES(ReadFile("absent.csv"), "absent.csv: No such file");
  CHECK_REFUSES(ReadFile(ScratchPath("")), "Is a directory");
  CHECK_REFUSES(WriteFile("absent/out.csv", ""), "absent/out.csv");
  WriteFile(ScratchPath("long"), "12345");
  CHECK_REFUSES(ReadFile(ScratchPath("long"), 4), "over the limit");
  CHECK(ReadFile(ScratchPath("long"), 5) == "12345");
}

struct Inner {
  int size = 1;
  CONDOP_SETTINGS(Inner, size)
};

struct Outer {
  Inner inner;
  unsigned seed = 0;
  double rate = 0.5;
  CONDOP_SETTINGS(Outer, inner, seed, rate)
};

Outer Read(std::string_view text) { return ReadSettings<Outer>(ParseJson(text)); }

TEST_CASE("Settings keep defaults, and refuse mistakes by name") {
  const Outer outer = Read(R"({"inner": {"size": 3}, "rate": 2})");
  CHECK((outer.inner.size == 3 && outer.seed == 0 && outer.rate == 2));
  CHECK_REFUSES(Read(R"({"inner": {"sise": 3}})"), "unknown key \"inner.sise\"");
  CHECK_REFUSES(Read(R"({"rate": "fast"})"), "rate must be of type number");
  CHECK_REFUSES(Read(R"({"inner": {"size": 2.5}})"), "inner.size cannot be 2.5");
  CHECK_REFUSES(Read(R"({"seed": -1})"), "seed cannot be -1");
  CHECK_REFUSES(Read(R"({"seed": )"), "not valid JSON");
  CHECK_REFUSES(Read(std::string(100000, '[')), "nested");
}

std::string SafetensorsBytes(const std::string& header, const std::string& data) {
  return static_cast<char>(header.size()) + std::string(7, '\0') + header + data;
}

TEST_CASE("Safetensors follow the published layout") {
  const std::string one_and_two = "\0\0\x80\x3f\0\0\0\x40"s;
  Safetensors file = ParseSafetensors(
      SafetensorsBytes(R"({"w":{"dtype":"F32","shape":[1,2],"data_offsets":[0,8]}})", one_and_two));
  CHECK(file.arrays.at("w") == FloatArray{{1, 2}, {1, 2}});

  file.metadata["key"] = "value";
  const std::string bytes = EncodeSafetensors(file);
  CHECK(bytes.ends_with(one_and_two));
  CHECK(ParseSafetensors(bytes).metadata == file.metadata);
  for (std::size_t length = 0; length < bytes.size(); ++length) {
    CHECK_THROWS_AS((void)ParseSafetensors(bytes.substr(0, length)), std::invalid_argument);
  }
  CHECK_REFUSES(
      ParseSafetensors(SafetensorsBytes(
          R"({"w":{"dtype":"F32","shape":[99999999999],"data_offsets":[0,8]}})", one_and_two)),
      "tensor w: its shape needs");
}

fs::path NpyFile(const std::string& header, const std::string& data) {
  WriteFile(ScratchPath("a.npy"),
            "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data);
  return ScratchPath("a.npy");
}

TEST_CASE("Arrays follow NumPy's layout") {
  const NpyArray array = ReadNpy(NpyFile(
      "{'descr': '<f4', 'fortran_order': True, 'shape': (2, 1), }\n", "\0\0\x80\x3f\0\0\0\x40"s));
  CHECK(array.shape == std::vector<std::int64_t>{2, 1});
  CHECK(array.fortran_order);
  CHECK(array.values == std::vector<double>{1, 2});

  const std::string header = NpyHeader(std::array<std::int64_t, 1>{2});
  CHECK(header.size() == 128);
  const std::string bytes = header + std::string(NpyData(array.values));
  WriteFile(ScratchPath("b.npy"), bytes);
  CHECK(ReadNpy(ScratchPath("b.npy")).values == array.values);
  for (std::size_t length = 0; length < bytes.size(); length += 5) {
    WriteFile(ScratchPath("b.npy"), bytes.substr(0, length));
    CHECK_REFUSES(ReadNpy(ScratchPath("b.npy")), "b.npy");
  }
  CHECK_REFUSES(
      ReadNpy(NpyFile(
          "{'descr': '<f8', 'fortran_order': False, 'shape': (4294967296, 4294967296), }", "")),
      "truncated");
  CHECK_REFUSES(ReadNpy(NpyFile("{'descr': '|O', 'fortran_order': False, 'shape': (1,), }", "")),
                "'|O'");
}

TEST_CASE("An array in Fortran order is put in C order") {
  CHECK(InCOrder({{2, 1, 3}, true, {0, 3, 1, 4, 2, 5}}).values ==
        std::vector<double>{0, 1, 2, 3, 4, 5});
}

TEST_CASE("Arrays of every real type are read, in either byte order") {
  const auto read = [](const std::string& type, const std::string& data) {
    return ReadNpy(
               NpyFile("{'descr': '" + type + "', 'fortran_order': False, 'shape': (2,), }", data))
        .values;
  };
  CHECK(read("|b1", {1, 0}) == std::vector<double>{1, 0});
  CHECK(read("|i1", "\xfe\x02") == std::vector<double>{-2, 2});
  CHECK(read("<u2", "\xff\xff\x01\x02") == std::vector<double>{65535, 513});
  CHECK(read(">i2", "\xff\xfe\x01\x02") == std::vector<double>{-2, 258});
  CHECK(read("<f2", {0, 0x3e, 0, '\xc0'}) == std::vector<double>{1.5, -2});
  CHECK(read(">f4", {0x3f, '\xc0', 0, 0, '\xc0', 0, 0, 0}) == std::vector<double>{1.5, -2});
  CHECK_REFUSES(read("<c8", std::string(16, 0)), "is not read");
}

TEST_CASE("Tensors may not overlap, even where the file has bytes to spare") {
  CHECK_REFUSES(
      ParseSafetensors(SafetensorsBytes(R"({"a":{"dtype":"F32","shape":[2],"data_offsets":[4,12]},)"
                                        R"("b":{"dtype":"F32","shape":[2],"data_offsets":[0,8]}})",
                                        std::string(16, 0))),
      "overlaps");
}

TEST_CASE("A file has no name until it is whole, so a killed run leaves nothing") {
  const fs::path folder = ScratchPath("nameless");
  fs::create_directory(folder);
  AtomicFile file(folder / "a");
  file.Write("half");
  CHECK(fs::is_empty(folder));
  file.Commit();
  CHECK(ReadFile(folder / "a") == "half");
}

}  // namespace
}  // namespace condop::io
