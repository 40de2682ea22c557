#pragma once

namespace tidemark {

class Workbench;

/// Adds to File > Export: results to a server, the Flink SQL script and the Dashboards file.
void installServerExports(Workbench& workbench);

} // namespace tidemark
