#include "engine/ingest/values/quick_values.h"

#include <chrono>

namespace tidemark {

bool IsoTimes::enterMonth(std::uint64_t month) {
    const std::uint64_t digits = month ^ loadEightBytes("0000-00-");
    if (!areDigitValues(digits) || (digits & 0xFF0000FF00000000) != 0) {
        return false;
    }
    const auto number = static_cast<int>(valueOfEightDigits(digits));
    const auto civil = std::chrono::year(number / 10'000) / (number / 10 % 100);
    if (!civil.ok()) {
        return false;
    }
    month_ = month;
    monthStart_ = std::chrono::milliseconds(std::chrono::sys_days(civil / 1).time_since_epoch()).count();
    days_ = static_cast<unsigned>((civil / std::chrono::last).day());
    return true;
}

} // namespace tidemark
