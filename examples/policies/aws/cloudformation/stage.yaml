Parameters:
  Rate: {Type: Number, Default: 20}
Resources:
  Api:
    Type: AWS::ApiGatewayV2::Api
    Properties: {Name: invoices, ProtocolType: HTTP}
  Stage:
    Type: AWS::ApiGatewayV2::Stage
    Properties:
      ApiId: !Ref Api
      StageName: $default
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref Rate
        ThrottlingBurstLimit: 40
      RouteSettings:
        POST /invoices/{id}/sends: {ThrottlingRateLimit: 2, ThrottlingBurstLimit: 5}
