// Package oracle holds only tests: they compare Vernier's screenshots with Playwright's, on the same Chromium.
package oracle
