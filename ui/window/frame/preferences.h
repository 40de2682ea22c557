#pragma once

namespace tidemark {

/// Forgets stored preferences of another format version, and applies the theme that the rest name.
void applyPreferences();

/// Applies a theme, and remembers it.
void chooseTheme(bool dark);

} // namespace tidemark
