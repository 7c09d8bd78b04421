// The calls about streams and events.

#include "driver/streams.h"

#include "driver/call.h"

namespace standin {
namespace {

constexpr CUstream CU_STREAM_LEGACY = 1;
constexpr unsigned CU_STREAM_NON_BLOCKING = 1;
constexpr unsigned CU_EVENT_BLOCKING_SYNC = 1;
constexpr unsigned CU_EVENT_DISABLE_TIMING = 2;

// A real queue is finite too.
constexpr std::size_t MAX_QUEUED = 4096;

struct Event {
  Device* device;
  std::shared_ptr<Stream> stream;  // Null until recorded.
  Stream::Ticket ticket;
};

Handles<std::shared_ptr<Stream>> streams;
Handles<Event> events;

CUresult nothing() { return CUDA_SUCCESS; }

}  // namespace

Stream::Ticket Stream::push(std::function<CUresult()> work) {
  static Ticket last = 0;
  if (queue.size() == MAX_QUEUED) run_until(queue.front().first);
  queue.emplace_back(++last, std::move(work));
  return last;
}

void Stream::run_until(Ticket last) {
  while (!queue.empty() && queue.front().first <= last) {
    auto [ticket, work] = std::move(queue.front());
    queue.pop_front();
    if (this == device.default_stream.get()) {
      for (const auto& other : device.streams) {
        if (other->blocking) other->run_until(ticket);
      }
    } else if (blocking) {
      device.default_stream->run_until(ticket);
    }
    if (!device.fault) device.fault = work();
  }
}

void Stream::finish() {
  run_until(push(nothing));
  device.check_health();
}

const std::shared_ptr<Stream>& any_stream(CUstream handle) {
  return handle <= CU_STREAM_LEGACY ? current().default_stream : streams[handle];
}

Stream& own_stream(CUstream handle) {
  Stream& stream = *any_stream(handle);
  require(&stream.device == &current(), "the stream is another context's",
          CUDA_ERROR_INVALID_HANDLE);
  return stream;
}

void finish(Device& device) {
  for (const auto& stream : device.streams) stream->finish();
  device.default_stream->finish();
}

EXPORT CUresult cuStreamCreate(CUstream* handle, unsigned flags) {
  return call(Needs::CONTEXT, [&] {
    require(flags <= CU_STREAM_NON_BLOCKING, "the flags are unknown");
    auto stream = std::make_shared<Stream>(current(), flags != CU_STREAM_NON_BLOCKING);
    output(handle) = streams.add(stream);
    current().streams.push_back(stream);
  });
}

EXPORT CUresult cuStreamSynchronize(CUstream handle) {
  return call(Needs::CONTEXT, [&] { any_stream(handle)->finish(); });
}

EXPORT CUresult cuStreamDestroy_v2(CUstream handle) {
  return call(Needs::CONTEXT, [&] {
    Device& device = streams[handle]->device;
    streams.remove(handle);
    std::erase_if(device.streams, [](const auto& stream) {
      return stream.use_count() == 1 && stream->queue.empty();
    });
  });
}

EXPORT CUresult cuEventCreate(CUevent* handle, unsigned flags) {
  return call(Needs::CONTEXT, [&] {
    require(!(flags & ~(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)),
            "the flags are unknown");
    output(handle) = events.add({&current(), nullptr, 0});
  });
}

EXPORT CUresult cuEventRecord(CUevent handle, CUstream stream_handle) {
  return call(Needs::CONTEXT, [&] {
    Event& event = events[handle];
    const auto& stream = any_stream(stream_handle);
    require(event.device == &stream->device, "the event and the stream are of different contexts",
            CUDA_ERROR_INVALID_HANDLE);
    event.stream = stream;
    event.ticket = stream->push(nothing);
  });
}

EXPORT CUresult cuEventSynchronize(CUevent handle) {
  return call(Needs::CONTEXT, [&] {
    Event& event = events[handle];
    if (event.stream) event.stream->run_until(event.ticket);
    event.device->check_health();
  });
}

EXPORT CUresult cuEventDestroy_v2(CUevent handle) {
  return call(Needs::CONTEXT, [&] { events.remove(handle); });
}

}  // namespace standin
