#include "engine/ingest/values/written_time.h"

#include "engine/base/text.h"
#include "engine/ingest/values/texts.h"

#include <date/date.h>

#include <array>
#include <span>
#include <sstream>

namespace tidemark {
namespace {

constexpr std::array<std::string_view, 12> monthNames{"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> weekdayNames{"monday", "tuesday",  "wednesday", "thursday",
                                                       "friday", "saturday", "sunday"};

/// Each step returns whether the text went on as it expected.
class TimeScanner {
public:
    explicit TimeScanner(std::string_view text) : rest_(trimmed(text)) {}

    std::optional<WrittenTime> scan() {
        if (name(weekdayNames) != 0) {
            skipAny(", ");
        }
        if (!date()) {
            return std::nullopt;
        }
        if (!rest_.empty() && !(skipAny("Tt ,:_") && clock() && zone())) {
            return std::nullopt;
        }
        return rest_.empty() ? std::optional(time_) : std::nullopt;
    }

private:
    /// `word` is in lower case.
    bool skip(std::string_view word) {
        const bool found = !rest_.empty() && lowered(rest_[0]) == word[0] &&
                           (word.size() == 1 || equalIgnoringCase(rest_.substr(0, word.size()), word));
        rest_.remove_prefix(found ? word.size() : 0);
        return found;
    }

    bool skipAny(std::string_view letters) {
        const auto isAmong = [&](char letter) { return std::ranges::find(letters, letter) != letters.end(); };
        const std::size_t count = std::ranges::find_if_not(rest_, isAmong) - rest_.begin();
        rest_.remove_prefix(count);
        return count > 0;
    }

    [[nodiscard]] std::size_t digitsAhead() const { return std::ranges::find_if_not(rest_, isDigit) - rest_.begin(); }

    bool number(int& value, std::size_t least, std::size_t most) {
        std::size_t count = 0;
        for (value = 0; count < std::min(most, rest_.size()) && isDigit(rest_[count]); ++count) {
            value = value * 10 + (rest_[count] - '0');
        }
        rest_.remove_prefix(count);
        return count >= least;
    }

    /// The place, from 1, of a name or its abbreviation; or 0.
    int name(std::span<const std::string_view> names) {
        const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, isLetter));
        for (std::size_t i = 0; word.size() >= 3 && i < names.size(); ++i) {
            if (equalIgnoringCase(word, names[i].substr(0, word.size()))) {
                rest_.remove_prefix(word.size());
                return static_cast<int>(i) + 1;
            }
        }
        return 0;
    }

    bool dateMark() { return skipAny("-/. ,") || skip("年") || skip("月"); }

    bool month() { return (time_.month = name(monthNames)) != 0 || number(time_.month, 1, 2); }

    bool finalYear() {
        const std::size_t count = digitsAhead();
        number(time_.year, count, 4);
        time_.year += count == 4 ? 0 : time_.year < 69 ? 2000 : 1900; // As in POSIX.
        return count == 2 || count == 4;
    }

    bool date() {
        const std::size_t digits = digitsAhead();
        if (digits == 0) {
            return month() && dateMark() && number(time_.day, 1, 2) && dateMark() && finalYear();
        }
        if (digits == 8) {
            return number(time_.year, 4, 4) && number(time_.month, 2, 2) && number(time_.day, 2, 2);
        }
        if (digits == 4) {
            const bool read =
                number(time_.year, 4, 4) && dateMark() && month() && dateMark() && number(time_.day, 1, 2);
            skip("日");
            return read;
        }
        if (!(number(time_.day, 1, 2) && dateMark())) {
            return false;
        }
        time_.orderUnknown = digitsAhead() > 0;
        const bool read = month() && dateMark() && finalYear();
        if (time_.orderUnknown) {
            std::swap(time_.day, time_.month);
        }
        return read;
    }

    bool clock() {
        const bool compact = digitsAhead() == 6;
        if (!(number(time_.hour, 1, 2) && (compact || skip(":")) && number(time_.minute, 1, 2))) {
            return false;
        }
        if (compact || skip(":")) {
            if (!number(time_.second, 1, 2) || ((skip(".") || skip(",")) && !fraction())) {
                return false;
            }
        }
        skipAny(" ") || skip("\u202f");
        const bool afternoon = skip("pm");
        if (afternoon || skip("am")) {
            if (time_.hour < 1 || time_.hour > 12) {
                return false;
            }
            time_.hour = time_.hour % 12 + (afternoon ? 12 : 0);
        }
        return true;
    }

    bool fraction() {
        const std::size_t count = digitsAhead();
        number(time_.millisecond, 1, 3);
        time_.millisecond *= count == 1 ? 100 : count == 2 ? 10 : 1;
        rest_.remove_prefix(digitsAhead());
        return count > 0;
    }

    bool zone() {
        skipAny(" ");
        if (skip("z") || skip("utc") || skip("gmt")) {
            time_.offsetMinutes = 0;
        }
        const bool west = skip("-");
        if (west || skip("+")) {
            int hours = 0;
            int minutes = 0;
            if (!number(hours, 1, 2) || ((skip(":") || digitsAhead() > 0) && !number(minutes, 2, 2)) || hours > 18 ||
                minutes > 59) {
                return false;
            }
            time_.offsetMinutes = (west ? -1 : 1) * (hours * 60 + minutes);
        }
        if (time_.offsetMinutes && rest_.starts_with('[') && rest_.ends_with(']')) {
            rest_ = {}; // Java adds the zone's name.
        }
        return true;
    }

    std::string_view rest_;
    WrittenTime time_;
};

} // namespace

DateOrder WrittenTime::evidentOrder() const {
    if (!orderUnknown || (month > 12) == (day > 12) || std::max(month, day) > 31) {
        return DateOrder::Auto;
    }
    return month > 12 ? DateOrder::DayFirst : DateOrder::MonthFirst;
}

std::optional<std::int64_t> WrittenTime::localMs() const {
    const auto civil = std::chrono::year(year) / month / day;
    if (!civil.ok() || hour > 23 || minute > 59 || second > 59) {
        return std::nullopt;
    }
    const std::int64_t days = std::chrono::sys_days(civil).time_since_epoch().count();
    return days * 86'400'000 + ((hour * 60 + minute) * 60 + second) * 1000 + millisecond;
}

[[gnu::flatten]] std::optional<WrittenTime> readCommonTime(std::string_view text) {
    return TimeScanner(text).scan();
}

std::optional<WrittenTime> readPatternTime(std::string_view text, const std::string& pattern) {
    thread_local std::istringstream stream;
    stream.clear();
    stream.str(std::string(trimmed(text)));
    date::fields<std::chrono::nanoseconds> fields;
    std::chrono::minutes offset = std::chrono::minutes::min();
    std::string zoneName;
    if (!date::from_stream(stream, pattern.c_str(), fields, &zoneName, &offset) || stream.rdbuf()->in_avail() > 0 ||
        !fields.ymd.ok()) {
        return std::nullopt;
    }
    return WrittenTime{static_cast<int>(fields.ymd.year()),
                       static_cast<int>(static_cast<unsigned>(fields.ymd.month())),
                       static_cast<int>(static_cast<unsigned>(fields.ymd.day())),
                       static_cast<int>(fields.tod.hours().count()),
                       static_cast<int>(fields.tod.minutes().count()),
                       static_cast<int>(fields.tod.seconds().count()),
                       static_cast<int>(std::chrono::floor<Duration>(fields.tod.subseconds()).count()),
                       offset != std::chrono::minutes::min() ? std::optional(static_cast<int>(offset.count()))
                                                             : std::nullopt};
}

} // namespace tidemark
