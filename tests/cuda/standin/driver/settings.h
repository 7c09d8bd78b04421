// The machine that the stand-in presents, as the environment chooses it.
#pragma once

#include "cuda.h"

namespace standin {

struct Settings {
  int devices;
  std::size_t memory;
  int capability;  // 75 for 7.5.
  int multiprocessors;
  int driver_version;
  CUresult init_result;
};

const Settings& settings();

}  // namespace standin
