#include "engine/watermarks/valve.h"

#include <algorithm>

namespace tidemark {

Valve::Valve(unsigned channels)
    : channels_(channels), minima_(std::size_t{2} * channels), activeCount_(channels), alignedCount_(channels) {}

void Valve::receiveWatermark(unsigned channel, Watermark watermark) {
    Channel& state = channels_[channel];
    if (state.idle || watermark <= state.watermark) {
        return;
    }
    state.watermark = watermark;
    setAligned(channel, state.aligned || watermark >= watermark_);
    raiseToMinimum();
}

void Valve::receiveStatus(unsigned channel, bool idle) {
    Channel& state = channels_[channel];
    if (state.idle == idle) {
        return;
    }
    state.idle = idle;
    activeCount_ += idle ? -1 : 1;
    // A channel that returns behind the output stays out of the minimum, or the watermark would stall until it caught
    // up.
    setAligned(channel, !idle && state.watermark >= watermark_);
    // Flink looks again only if the channel that leaves is one that holds the output where it is.
    if (!idle || state.watermark != watermark_) {
        return;
    }
    if (isIdle()) {
        watermark_ = std::max(watermark_, std::ranges::max(channels_, {}, &Channel::watermark).watermark);
    } else {
        raiseToMinimum();
    }
}

void Valve::setAligned(unsigned channel, bool aligned) {
    Channel& state = channels_[channel];
    alignedCount_ += static_cast<int>(aligned) - static_cast<int>(state.aligned);
    state.aligned = aligned;
    std::size_t node = channels_.size() + channel;
    Watermark least = minima_[node] = aligned ? state.watermark : Watermark::max();
    for (; node > 1; node /= 2) {
        least.time.ms = std::min(least.time.ms, minima_[node ^ 1U].time.ms);
        minima_[node / 2] = least;
    }
}

void Valve::raiseToMinimum() {
    if (alignedCount_ > 0) {
        watermark_.time.ms = std::max(watermark_.time.ms, minima_[1].time.ms);
    }
}

void InputMinimum::update(const std::vector<Valve>& inputs) {
    if (inputs.size() == 1) {
        watermark_ = inputs.front().watermark();
        idle_ = inputs.front().isIdle();
        return;
    }
    // An input that has just gone idle may have raised its watermark on the way out, so it counts this one last time.
    Watermark leaving = Watermark::max();
    Watermark staying = Watermark::max();
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        const Valve& valve = inputs[input];
        leaving = valve.isIdle() && wasIdle_[input] ? leaving : std::min(leaving, valve.watermark());
        staying = valve.isIdle() ? staying : std::min(staying, valve.watermark());
        wasIdle_[input] = valve.isIdle();
    }
    const bool nowIdle = std::ranges::all_of(inputs, &Valve::isIdle);
    if (!nowIdle || !idle_) {
        watermark_ = std::max(watermark_, nowIdle ? leaving : staying);
    }
    idle_ = nowIdle;
}

} // namespace tidemark
