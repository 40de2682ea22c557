#pragma once

#include "engine/connectors/streams/stream_access.h"
#include "engine/connectors/streams/stream_address.h"
#include "ui/connections/connection_dialog.h"

namespace tidemark {

/// What reading a stream and sending to one share: the address, the way in, and Test.
class StreamDialog : public ConnectionDialog {
    Q_OBJECT

protected:
    StreamDialog(const QString& name, const QString& title, const QString& introduction, const QString& goText,
                 QWidget* parent);

    void test() override;

    void setAddress(const QString& text);
    /// The first throws UsageError. The second allows several, with spaces between.
    [[nodiscard]] StreamAddress address() const;
    [[nodiscard]] std::vector<StreamAddress> addresses() const;
    [[nodiscard]] StreamAccess access() const;

private:
    void showRowsThatApply();

    QLineEdit* address_;
    QComboBox* security_;
    QLineEdit* user_;
    QLineEdit* password_;
    QLineEdit* authority_;
    QLineEdit* properties_;
    QLineEdit* profile_;
};

} // namespace tidemark
