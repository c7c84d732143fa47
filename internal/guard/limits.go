package guard

import (
	"bytes"
	"math/big"

	"github.com/hushproc/hushproc/internal/approval"
	"github.com/hushproc/hushproc/internal/jsonedit"
	"github.com/hushproc/hushproc/internal/policy"
)

// checkLimits bounds the numbers of one call, and sums them for the day's limit.
func (in *inspection) checkLimits(arguments *lazyArguments) {
	for _, limit := range in.tool.Limits {
		sum := new(big.Rat)
		for _, value := range in.required(arguments, limit.Path, limit.Line) {
			amount, isNumber := exactNumber(value)
			switch {
			case !isNumber:
				in.refuse(invalidArgument(limit.Path, jsonedit.ErrWrongType), limit.Line)
			case limit.Min != nil && amount.Cmp(limit.Min) < 0:
				in.refuse(overLimit(limit.Path, "is below the minimum of", limit.Min), limit.Line)
			case limit.Max != nil && amount.Cmp(limit.Max) > 0:
				in.refuse(overLimit(limit.Path, "is above the maximum of", limit.Max), limit.Line)
			default:
				sum.Add(sum, amount.Abs(amount))
			}
		}
		if limit.PerDay != nil {
			in.charges = append(in.charges, approval.Charge{Path: limit.Path.String(), Amount: sum, PerDay: limit.PerDay})
		}
	}
}

// exactNumber refuses literals such as 1e999999999, which would take all memory.
func exactNumber(v jsonedit.Value) (*big.Rat, bool) {
	const maxLiteral, maxExponent = 64, len("e+99")
	raw := v.Raw()
	if e := bytes.IndexAny(raw, "eE"); v.Kind() != jsonedit.Number || len(raw) > maxLiteral || e >= 0 && len(raw)-e > maxExponent {
		return nil, false
	}
	return new(big.Rat).SetString(string(raw))
}

const keepToLimit = "Tell the user about the limit. Do not split the amount to get around it."

func overLimit(path *jsonedit.Path, relation string, bound *big.Rat) *fault {
	return &fault{code: codeOverLimit, cause: "the argument " + path.String() + " " + relation + " " + policy.FormatNumber(bound), next: keepToLimit}
}
