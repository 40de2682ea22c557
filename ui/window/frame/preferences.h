#pragma once

namespace tidemark {

/// Marks new preferences with their format's version, and applies the theme that they name.
void applyPreferences();

/// Applies a theme, and remembers it.
void chooseTheme(bool dark);

} // namespace tidemark
