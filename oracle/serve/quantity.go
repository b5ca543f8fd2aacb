package serve

import (
	"k8s.io/apimachinery/pkg/api/resource"

	"kubewire/oracle/protocol"
)

type quantityRequest struct {
	protocol.Request
	Text   string  `json:"text"`
	Other  *string `json:"other"`
	Factor *int64  `json:"factor"`
}

type quantityFacts struct {
	String     string          `json:"string"`
	Format     resource.Format `json:"format"`
	Value      int64           `json:"value"`
	MilliValue int64           `json:"milliValue"`
	Unscaled   string          `json:"unscaled"`
	Scale      int32           `json:"scale"`
}

type quantityReply struct {
	*quantityFacts
	Neg   *quantityFacts `json:"neg"`
	Other *quantityFacts `json:"other,omitempty"`
	Cmp   *int           `json:"cmp,omitempty"`
	Add   *quantityFacts `json:"add,omitempty"`
	Sub   *quantityFacts `json:"sub,omitempty"`
	Mul   *quantityFacts `json:"mul,omitempty"`
}

func evaluateQuantity(request quantityRequest) (any, error) {
	quantity, err := resource.ParseQuantity(request.Text)
	if err != nil {
		return nil, protocol.Refuse(err)
	}
	// Most methods change their receiver, so each gets a copy.
	after := func(operation func(*resource.Quantity)) *quantityFacts {
		result := quantity.DeepCopy()
		operation(&result)
		return describeQuantity(result)
	}
	reply := quantityReply{quantityFacts: describeQuantity(quantity), Neg: after((*resource.Quantity).Neg)}
	if request.Other != nil {
		other, err := resource.ParseQuantity(*request.Other)
		if err != nil {
			return nil, protocol.Refuse(err)
		}
		reply.Other = describeQuantity(other)
		reply.Cmp = new(new(quantity.DeepCopy()).Cmp(other.DeepCopy()))
		reply.Add = after(func(q *resource.Quantity) { q.Add(other.DeepCopy()) })
		reply.Sub = after(func(q *resource.Quantity) { q.Sub(other.DeepCopy()) })
	}
	if request.Factor != nil {
		reply.Mul = after(func(q *resource.Quantity) { q.Mul(*request.Factor) })
	}
	return reply, nil
}

func describeQuantity(original resource.Quantity) *quantityFacts {
	quantity := original.DeepCopy()
	facts := &quantityFacts{
		String:     quantity.String(),
		Format:     quantity.Format,
		Value:      quantity.Value(),
		MilliValue: quantity.MilliValue(),
	}
	// AsDec changes the representation, and with it the answers above.
	exact := quantity.AsDec()
	facts.Unscaled, facts.Scale = exact.UnscaledBig().String(), int32(exact.Scale())
	return facts
}
