# Headless: the name resolves to every ready pod, so that clients balance each call. A cluster IP would send
# all of a client's calls to one pod.
apiVersion: v1
kind: Service
metadata:
  name: freecell
  labels:
    app.kubernetes.io/name: freecell
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: freecell
  ports:
    - name: grpc
      port: 50051
      appProtocol: kubernetes.io/h2c
    - name: http
      port: 8080
      appProtocol: http
    - name: metrics
      port: 9090
