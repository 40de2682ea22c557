#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <string_view>

namespace tidemark {

/// One line of a synthetic file, built without allocating. It holds a few hundred bytes at most.
class SyntheticLine {
public:
    /// `scaled` with the point moved `Places` to the left.
    template <int Places>
    struct Fixed {
        std::int64_t scaled;
    };
    /// The last `Count` digits, with leading zeros.
    template <int Count>
    struct Digits {
        std::uint64_t value;
    };
    /// "2010-01-08 17:00:00", from epoch seconds after 1970.
    struct Stamp {
        std::int64_t seconds;
        std::string_view separator = " ";
    };

    SyntheticLine() { end_ = bytes_.data(); }
    SyntheticLine(const SyntheticLine&) = delete;
    SyntheticLine& operator=(const SyntheticLine&) = delete;

    [[nodiscard]] std::string_view text() const { return {bytes_.data(), end_}; }

    SyntheticLine& operator<<(std::string_view piece) {
        end_ = std::copy(piece.begin(), piece.end(), end_);
        return *this;
    }

    SyntheticLine& operator<<(std::int64_t number) {
        end_ = std::to_chars(end_, bytes_.data() + bytes_.size(), number).ptr;
        return *this;
    }

    template <int Count>
    SyntheticLine& operator<<(Digits<Count> digits) {
        for (int place = Count - 1; place >= 0; --place, digits.value /= 10) {
            end_[place] = static_cast<char>('0' + digits.value % 10);
        }
        end_ += Count;
        return *this;
    }

    template <int Places>
    SyntheticLine& operator<<(Fixed<Places> number) {
        std::int64_t unit = 1;
        for (int place = 0; place < Places; ++place) {
            unit *= 10;
        }
        if (number.scaled < 0) {
            *this << "-";
        }
        const std::int64_t size = std::abs(number.scaled);
        return *this << size / unit << "." << Digits<Places>{static_cast<std::uint64_t>(size)};
    }

    SyntheticLine& operator<<(Stamp stamp) {
        const std::chrono::year_month_day day(std::chrono::sys_days(std::chrono::days(stamp.seconds / 86'400)));
        const auto second = static_cast<unsigned>(stamp.seconds % 86'400);
        return *this << static_cast<int>(day.year()) << "-" << Digits<2>{static_cast<unsigned>(day.month())} << "-"
                     << Digits<2>{static_cast<unsigned>(day.day())} << stamp.separator << Digits<2>{second / 3600}
                     << ":" << Digits<2>{second / 60 % 60} << ":" << Digits<2>{second % 60};
    }

    SyntheticLine& fillTo(std::size_t width) {
        end_ = std::fill_n(end_, width - std::min(width, text().size()), ' ');
        return *this;
    }

private:
    std::array<char, 640> bytes_;
    char* end_;
};

[[nodiscard]] inline SyntheticLine::Fixed<6> asDegrees(double degrees) {
    return {static_cast<std::int64_t>(degrees * 1e6)};
}

[[nodiscard]] inline SyntheticLine::Fixed<2> asDollars(std::int64_t cents) {
    return {cents};
}

} // namespace tidemark
