#pragma once

#include "ui/common/view.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QListWidgetItem;

namespace tidemark {

/// The scenario's breakpoints and bookmarks.
class MarksView : public View {
    Q_OBJECT

public:
    explicit MarksView(Requests& requests);

    [[nodiscard]] DataTable dataTable() const override;

protected:
    void present(const Snapshot& snapshot) override;

private:
    [[nodiscard]] QLayout* buildBreakpoints();
    [[nodiscard]] QLayout* buildBookmarks();
    void fillLists();
    void showArgument();

    [[nodiscard]] Breakpoint typedBreakpoint() const;
    void addBreakpoint();
    void toggleBreakpoint(const QListWidgetItem* item);
    void removeBreakpoint();
    void travelToBreakpoint();
    void renameBookmark(const QListWidgetItem* item);
    void removeBookmark();
    void travelToBookmark();

    QComboBox* kind_;
    QLineEdit* argument_;
    QLabel* problem_;
    QListWidget* breakpoints_;
    QListWidget* bookmarks_;
    std::weak_ptr<const Run> run_;
    Annotations shown_;
};

} // namespace tidemark
