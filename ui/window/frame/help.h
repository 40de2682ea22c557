#pragma once

class QMenuBar;
class QWidget;

namespace tidemark {

/// Lists every action with its keys.
void showShortcuts(QMenuBar& bar);
void showAbout(QWidget& window);

} // namespace tidemark
