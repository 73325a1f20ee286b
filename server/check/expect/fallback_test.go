package expect

import (
	"reflect"
	"strconv"
	"testing"

	"github.com/vernier/vernier/client/api"
)

// The ledger's ratchet counts from the tag, so it would miss a loosening if the two differed.
func TestTheDeclaredFallbackIsTheDefault(t *testing.T) {
	field, _ := reflect.TypeFor[api.Expectation]().FieldByName("Threshold")
	if declared, used := field.Tag.Get("fallback"), strconv.Itoa(threshold(api.Expectation{})); declared != used {
		t.Errorf("Threshold declares the fallback %q, and the service uses %s", declared, used)
	}
}
