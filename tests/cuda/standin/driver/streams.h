// Streams, whose work runs as late as the API allows: when something waits for it.
#pragma once

#include <deque>
#include <functional>

#include "driver/devices.h"

namespace standin {

struct Stream {
  // A place in the order in which all work was queued.
  using Ticket = std::uint64_t;

  // A `blocking` stream and the default stream each wait for the other's earlier work.
  Stream(Device& device, bool blocking) : device(device), blocking(blocking) {}

  Ticket push(std::function<CUresult()> work);

  // Runs the work up to `last`, and whatever that waits for.
  void run_until(Ticket last);

  // Runs all the work, and refuses if any on this device has failed.
  void finish();

  Device& device;
  const bool blocking;
  std::deque<std::pair<Ticket, std::function<CUresult()>>> queue;
};

// The stream with this handle, of any context.
const std::shared_ptr<Stream>& any_stream(CUstream handle);

// The stream with this handle, which must be of the current context.
Stream& own_stream(CUstream handle);

void finish(Device& device);

}  // namespace standin
