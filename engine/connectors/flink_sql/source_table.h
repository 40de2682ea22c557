#pragma once

#include "engine/connectors/flink_sql/inputs.h"
#include "engine/ingest/field_finder.h"
#include "engine/ingest/read_plan.h"

#include <deque>
#include <map>

namespace tidemark::sql {

/// The table over one input. Every field is read as text and converted in SQL, so that a bad value costs its record and
/// not the job. The methods give expressions over the table; an empty field name gives NULL.
class SourceTable {
public:
    /// Both must outlive it.
    SourceTable(Script& script, const Input& input);

    [[nodiscard]] FieldFinder& fields() { return fields_; }
    [[nodiscard]] bool uses(const std::string& field) const { return used_.contains(field); }

    /// Never NULL.
    [[nodiscard]] std::string text(const std::string& field, IfMissing ifMissing);
    [[nodiscard]] std::string number(const std::string& field, IfMissing ifMissing, std::string_view type = "DOUBLE");
    /// A number that may be missing, but rejects its record if it is anything else.
    [[nodiscard]] std::string checkedNumber(const std::string& field, std::string_view type = "DOUBLE");
    [[nodiscard]] std::string time(const std::string& field, IfMissing ifMissing);
    /// The same as time(), spelt out, since one computed column cannot name another.
    [[nodiscard]] std::string timeFromText(const std::string& field);
    /// The text as written; NULL where it is missing.
    [[nodiscard]] std::string raw(const std::string& field);

    /// A record that fails a requirement is rejected. One that fails a filter is not used, but its time counts.
    void require(const std::string& condition);
    void filter(const std::string& condition) { filters_.push_back(condition); }
    /// `time` is over raw() and timeFromText() only.
    void setEventTime(const std::string& time) { eventTime_ = time; }
    void add(const std::string& column, const std::string& value) { items_.push_back(value + " AS " + column); }

    /// Adds the table to the script. Returns the query for the records that pass, and that for every record's time.
    [[nodiscard]] std::pair<std::string, std::string> declare(const std::string& name, bool withTimes);

private:
    [[nodiscard]] std::string column(const std::string& field);
    [[nodiscard]] std::string freshName(std::string wanted);
    void addConditions();
    void addTable(const std::string& name, const std::vector<std::string>& timing) const;
    [[nodiscard]] std::string declareEventTime();

    Script* script_;
    const Input* input_;
    FieldFinder fields_;
    std::set<std::string> used_;
    std::set<std::string> names_;
    std::map<std::string, std::string> columnOfField_;
    std::map<std::string, std::string> columnOfTime_;
    std::vector<std::string> declarations_;
    std::vector<std::string> computed_;
    std::string eventTime_;
    std::vector<std::string> items_;
    std::vector<std::string> requirements_;
    std::vector<std::string> filters_;
};

/// Declares the tables, and the view `name` of their records together. It begins with event_time. With `withTimes`,
/// the view NAME_times has the record_time of every record, filtered or not, for extentOf().
void addRecordsView(Script& script, const std::string& name, std::deque<SourceTable>& tables, bool withTimes);

} // namespace tidemark::sql
