#pragma once

#include <cstddef>
#include <cstdint>

/// Reads the bytes as code and as a table, and aborts unless each reader either throws Failure or
/// keeps its promises. docs/inputs.md says how to run it under libFuzzer.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
