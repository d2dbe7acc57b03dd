// Package surface has only tests. They list what users' programs may rely on,
// and fail if anything in testdata, which was released, is gone or has changed.
package surface
