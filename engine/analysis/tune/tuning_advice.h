#pragma once

#include "engine/analysis/tune/tuning.h"

namespace tidemark {

/// Completes a tuning that has its curve: the verdict, the notes, and the advice on idleness.
void addAdvice(const Run& run, Tuning& tuning);

} // namespace tidemark
