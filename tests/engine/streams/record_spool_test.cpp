#include "engine/connectors/streams/record_spool.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace tidemark {

TEST(RecordSpool, givesEveryRecordBackWholeInOrderOfTimeHoweverDisorderedTheyCame) {
    for (const std::uint64_t disorder : {1U, 20U, 100'000U}) {
        std::mt19937_64 draw(disorder);
        std::vector<OutgoingRecord> records;
        RecordSpool spool;
        for (RecordNumber number = 1; number <= 3000; ++number) {
            const std::size_t length = number % 500 == 0 ? 100'000 : draw() % 900;
            records.push_back({number, EventTime{static_cast<std::int64_t>(number / 2 + draw() % disorder)},
                               draw() % 3 == 0 ? std::nullopt : std::optional(std::string(draw() % 3, 'k')),
                               std::to_string(number) + std::string(length, '.')});
            spool.add(records.back());
        }
        EXPECT_EQ(spool.sort(), disorder > 1);
        std::ranges::stable_sort(records, {}, &OutgoingRecord::time);
        for (std::size_t index = 0; index < records.size(); ++index) {
            const OutgoingRecord found = spool.at(index);
            ASSERT_EQ(found.number, records[index].number);
            ASSERT_EQ(found.key, records[index].key);
            ASSERT_EQ(found.payload, records[index].payload);
        }
    }
}

} // namespace tidemark
