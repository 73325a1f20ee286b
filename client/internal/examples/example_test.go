package examples_test

import (
	"context"
	"errors"
	"fmt"
	"image/png"
	"log"
	"os"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
)

// A square of 150 px, 24 px below the middle of a 360×300 canvas.
const lowSquare = `<div style="position: absolute; left: 105px; top: 99px; width: 150px; height: 150px; background: teal"></div>`

func Example() {
	vernier := client.New(os.Getenv("VERNIER_SERVER"))
	result, err := vernier.Contract(context.Background(), api.ContractRequest{}, client.Bytes("page.html", []byte(lowSquare)))
	if err != nil {
		log.Fatal(err)
	}
	for _, reading := range result.Readings {
		if reading.Verdict == api.Fail {
			fmt.Println(reading.Rule, *reading.Measured, reading.Unit, "is over", *reading.Max)
		}
	}
	// Output:
	// center-y 8 vmin is over 4
	// rest-center 8 vmin is over 4
}

func Example_limits() {
	vernier := client.New(os.Getenv("VERNIER_SERVER"))
	var request api.ContractRequest
	request.Source.File = "broken/low-cup.html"
	request.Limits = map[string]api.Limit{"center-y": {Max: new(15.0)}}
	request.Skip = []string{"rest-center"}
	result, err := vernier.Contract(context.Background(), request, client.Needed("../../../testdata/gallery"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict)
	// Output: pass
}

func ExampleClient_Look() {
	vernier := client.New(os.Getenv("VERNIER_SERVER"))
	found, err := vernier.Look(context.Background(), api.LookRequest{}, client.File("../../../testdata/orders.html"))
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range found.Findings {
		fmt.Println(finding.Number, finding.Rule, finding.Selector)
	}
	// Output:
	// 1 smoke/errors #export
	// 2 look/leaked-values #total
	// 3 contrast/text #tax
}

func ExampleNeeded() {
	vernier := client.New(os.Getenv("VERNIER_SERVER"))
	var request api.MeasureRequest
	request.Source.File = "cube.html"
	measurement, err := vernier.Measure(context.Background(), request, client.Needed("../../../testdata/gallery"))
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range measurement.Loaded {
		fmt.Println(file.Path)
	}
	// Unordered output:
	// base.css
	// cube.html
}

func ExampleClient_Measure() {
	vernier := client.New(os.Getenv("VERNIER_SERVER"))
	var request api.MeasureRequest
	request.Source.HTML = lowSquare
	measurement, err := vernier.Measure(context.Background(), request)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", *measurement.Frames[0].Ink.Solid)
	// Output: {X:105 Y:99 Width:150 Height:150}
}

func ExampleClient_Render() {
	vernier := client.New(os.Getenv("VERNIER_SERVER"))
	request := api.RenderRequest{Format: "png"}
	request.View = api.View{Width: 360, Height: 300, Scale: 2}
	stream, err := vernier.Render(context.Background(), request, client.File("../../../testdata/cases/contract/square.html"))
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = stream.Close() }()
	picture, err := png.Decode(stream)
	fmt.Println(picture.Bounds(), err)
	// Output: (0,0)-(720,600) <nil>
}

func ExampleClient_Check() {
	vernier := client.New(os.Getenv("VERNIER_SERVER"))
	request := api.ContractRequest{Class: "enormous"}
	_, err := vernier.Check(context.Background(), "contract", request, client.Bytes("page.html", []byte(lowSquare)))
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		fmt.Println(problem.Status, problem.Code)
	}
	// Output: 422 invalid
}
