package dataset

// Amount stands for a value's size in [Wording.Rise] and [Wording.Fall].
const Amount = "{amount}"

// Wording says how a feature's value is told to an adviser. The zero value tells it as it is.
type Wording struct {
	// Share is true for a part of 1, which is told as a percentage.
	Share bool `json:"share,omitempty"`
	// Rise and Fall are sentences for a difference above and below 0, such as "gpa fell by {amount}".
	Rise string `json:"rise,omitempty"`
	Fall string `json:"fall,omitempty"`
	// RateOf names a category's feature, when this one is the share of that category's students who left.
	RateOf string `json:"rateOf,omitempty"`
	// Topic is shared by features of different variables that tell one story, as the credits taken
	// and the credits earned do. A student gets one reason for each.
	Topic string `json:"topic,omitempty"`
}
