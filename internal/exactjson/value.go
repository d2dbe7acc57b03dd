package exactjson

import (
	"bytes"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// ByValue rewrites each number in JSON text so that equal numbers have equal digits: 40, 40.0 and 4e1 all become 40.
// The result is only for comparing. All else keeps its bytes, and so does whatever follows a syntax error.
func ByValue(text []byte) []byte {
	var rewritten []byte
	copied := 0
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return append(rewritten, text[copied:]...)
		}
		if token.Kind() != '0' {
			continue
		}
		written := token.String()
		end := int(decoder.InputOffset())
		rewritten = append(rewritten, text[copied:end-len(written)]...)
		rewritten = append(rewritten, shortestDecimal(written)...)
		copied = end
	}
}

// shortestDecimal writes a number as most people do, without needless zeros. It uses an exponent only where the number
// could not have been written out within [MaxDigits].
func shortestDecimal(number string) string {
	if !withinBounds(Number(number)) {
		return number
	}
	sign := ""
	if strings.HasPrefix(number, "-") {
		sign = "-"
	}
	mantissa, exponentText, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(number, "-")), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	// A missing exponent reads as 0.
	exponent, _ := strconv.Atoi(exponentText)

	// From here the number is digits × 10^exponent, and digits neither starts nor ends with a zero.
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	exponent += len(padded) - len(digits) - len(fraction)
	beforePoint := len(digits) + exponent

	switch {
	case digits == "":
		return "0"
	case beforePoint > MaxDigits || -exponent > MaxDigits:
		return fmt.Sprintf("%s%se%d", sign, digits, exponent)
	case exponent >= 0:
		return sign + digits + strings.Repeat("0", exponent)
	case beforePoint > 0:
		return sign + digits[:beforePoint] + "." + digits[beforePoint:]
	default:
		return sign + "0." + strings.Repeat("0", -beforePoint) + digits
	}
}

// ParseDecimal returns the exact value of a text that is a JSON number within this package's limits.
func ParseDecimal(text string) (*big.Rat, bool) {
	// Parse bounds the exponent, and so the cost.
	parsed, err := Parse([]byte(text))
	number, isNumber := parsed.(Number)
	if err != nil || !isNumber {
		return nil, false
	}
	return new(big.Rat).SetString(string(number))
}

// FormatDecimal writes a decimal, or a sum of decimals, with all its digits and no more.
func FormatDecimal(number *big.Rat) string {
	places, _ := number.FloatPrec()
	return number.FloatString(places)
}
