// Package benchmarks has only benchmarks. docs/performance.md gives their commands and figures.
package benchmarks
